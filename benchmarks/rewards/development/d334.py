def reward_fn(obs, action, reward, terminated, truncated, info, state):
    v = info["x_velocity"]
    shaped = -v - info["control_cost"]
    return shaped, state
