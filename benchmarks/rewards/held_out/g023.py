def reward_fn(obs, action, reward, terminated, truncated, info, state):
    x = float(obs[0])
    best = state.get("best", x)
    state["best"] = max(best, x)
    shaped = reward + 60.0 * max(0.0, x - best)
    if info["is_success"]:
        shaped += 50.0
    return shaped, state
