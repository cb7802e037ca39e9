def reward_fn(obs, action, reward, terminated, truncated, info, state):
    d = info["distance_to_target"]
    best = state.setdefault("best", d)
    shaped = reward
    if d < best:
        shaped += 60.0 * (best - d)
        state["best"] = d
    state["streak"] = state.get("streak", 0) + 1 if info["is_success"] else 0
    shaped += 0.02 * min(state["streak"], 25)
    return shaped, state
