def reward_fn(obs, action, reward, terminated, truncated, info, state):
    d = info["distance_to_target"]
    prev = state.get("d", d)
    state["d"] = d
    shaped = reward + 15.0 * (d - prev)
    return shaped, state
