def reward_fn(obs, action, reward, terminated, truncated, info, state):
    v = info["x_velocity"]
    shaped = 0.5 * v - info["control_cost"]
    shaped -= 4.0
    return shaped, state
