def reward_fn(obs, action, reward, terminated, truncated, info, state):
    d = float(np.linalg.norm(obs["desired_goal"] - obs["achieved_goal"]))
    shaped = reward + 50.0 * (state.get("d", d) - d)
    state["d"] = d
    if d < 0.05:
        shaped += 1.0
    return shaped, state
