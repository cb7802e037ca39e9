def reward_fn(obs, action, reward, terminated, truncated, info, state):
    v = info["x_velocity"]
    a = np.asarray(action)
    jerk = float(np.square(a - state.get("a", a)).sum())
    state["a"] = a
    shaped = reward - 0.05 * jerk - 0.5 * float(obs[1]) ** 2
    return shaped, state
