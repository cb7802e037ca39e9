def reward_fn(obs, action, reward, terminated, truncated, info, state):
    d = info["distance_to_target"]
    prev = state.get("d", d)
    state["d"] = d
    shaped = 1.0 + reward + 20.0 * (prev - d) - 0.01 * float(np.abs(action).sum())
    return shaped, state
