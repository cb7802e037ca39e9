def reward_fn(obs, action, reward, terminated, truncated, info, state):
    v = info["x_velocity"]
    shaped = 1.5 * v + 0.5 - 0.5 * info["control_cost"] - 0.1 * abs(float(obs[14]))
    return shaped, state
