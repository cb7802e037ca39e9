def reward_fn(obs, action, reward, terminated, truncated, info, state):
    v = info["x_velocity"]
    alive = 10.0
    shaped = 0.1 * v - info["control_cost"]
    if not terminated:
        shaped += alive
    return shaped, state
