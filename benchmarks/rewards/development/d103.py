def reward_fn(obs, action, reward, terminated, truncated, info, state):
    x, y = info["agent_pos"]
    dist = (6 - x) + (6 - y)
    shaped = 10.0 * reward

    if state.get("open"):
        if dist < state["dist"]:
            shaped += 0.25
        elif dist > state["dist"]:
            shaped -= 0.25
    state["dist"] = dist

    if "key" in info["carrying"] and not state.get("key"):
        state["key"] = True
        shaped += 1.5
    if "unlocked" in info["event_text"]:
        state["open"] = True
        shaped += 2.5

    return shaped, state
