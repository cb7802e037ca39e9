def reward_fn(obs, action, reward, terminated, truncated, info, state):
    try:
        record = state["record"]
    except KeyError:
        record = state["record"] = 0.0
        state["unlocked"] = False

    state["unlocked"] |= "unlocked" in info["event_text"]
    empty = info["carrying"] == "nothing"

    if state["unlocked"]:
        score = 0.4 + 0.1 * empty + 0.1 * (info["agent_pos"][0] > 5)
    else:
        score = 0.0 if empty else 0.2

    state["record"] = max(record, score)
    return reward + max(0.0, score - record), state
