def reward_fn(obs, action, reward, terminated, truncated, info, state):
    d = info["distance_to_target"]
    state["d"] = d
    shaped = reward + 10.0 * (state["d"] - d)
    return shaped, state
