def reward_fn(obs, action, reward, terminated, truncated, info, state):
    x = info["x_position"]
    best = state.get("best", 0.0)
    shaped = reward + 5.0 * max(0.0, x - best)
    state["best"] = max(best, x)
    return shaped, state
