def reward_fn(obs, action, reward, terminated, truncated, info, state):
    d = info["distance_to_target"]
    streak = state.get("streak", 0) + 1 if info["is_success"] else 0
    state["streak"] = streak
    shaped = reward - 4.0 * d + 0.02 * min(streak, 10)
    return shaped, state
