PER_DOOR = 0.05


def net_change(event):
    verb, _, rest = event.partition(" ")
    if not rest.startswith("door"):
        return 0
    return 1 if verb == "opened" else -1


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    change = net_change(info["event_text"])
    state["open_doors"] = state.get("open_doors", 0) + change

    time_cost = 0.05 / info["max_steps"]
    return reward + PER_DOOR * change - time_cost, state
