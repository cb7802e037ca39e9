def reward_fn(obs, action, reward, terminated, truncated, info, state):
    v = info["x_velocity"]
    shaped = -abs(v - 6.0) - 0.5 * info["control_cost"]
    return shaped, state
