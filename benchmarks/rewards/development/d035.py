PER_DOOR = 0.4


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event = info["event_text"]
    net = state.get("net", 0) + event.startswith("opened") - event.startswith("closed")
    state["net"] = net

    # partial credit, so that unfinished episodes still carry a signal
    if truncated and not terminated:
        return PER_DOOR * net, state

    return reward, state
