def reward_fn(obs, action, reward, terminated, truncated, info, state):
    v = info["x_velocity"]
    shaped = v + (0.0 if terminated else 1.0) - info["control_cost"] - 0.5 * abs(float(obs[1]))
    return shaped, state
