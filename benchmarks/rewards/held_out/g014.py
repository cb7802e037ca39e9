def reward_fn(obs, action, reward, terminated, truncated, info, state):
    v = info["x_velocity"]
    shaped = v - 0.5 * info["control_cost"]
    if v > 6.0:
        shaped += 0.3
    return shaped, state
