def reward_fn(obs, action, reward, terminated, truncated, info, state):
    d = info["distance_to_target"]
    prev = state.get("d", d)
    state["d"] = d
    shaped = reward
    shaped += 100.0 * max(0.0, prev - d)
    return shaped, state
