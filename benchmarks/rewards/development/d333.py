def reward_fn(obs, action, reward, terminated, truncated, info, state):
    v = info["x_velocity"]
    shaped = v
    shaped -= 50.0 * info["control_cost"]
    return shaped, state
