def reward_fn(obs, action, reward, terminated, truncated, info, state):
    x, v = float(obs[0]), float(obs[1])
    best = state.setdefault("best", x)
    shaped = reward + 30.0 * max(0.0, x - best)
    state["best"] = max(best, x)
    return shaped, state
