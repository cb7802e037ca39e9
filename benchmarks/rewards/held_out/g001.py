def reward_fn(obs, action, reward, terminated, truncated, info, state):
    shaped = info["x_velocity"]
    shaped -= 50.0 * info["control_cost"]
    return shaped, state
