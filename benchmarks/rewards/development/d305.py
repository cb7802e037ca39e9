def reward_fn(obs, action, reward, terminated, truncated, info, state):
    d = info["distance_to_target"]
    best = state.setdefault("best", d)
    shaped = reward
    if d < best:
        shaped += 8.0 * (best - d)
        state["best"] = d
    return shaped, state
