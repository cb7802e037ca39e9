def reward_fn(obs, action, reward, terminated, truncated, info, state):
    v = info["x_velocity"]
    height = float(obs[0])
    shaped = 2.0 * v + 1.0 - 2.0 * (height - 1.25) ** 2
    if truncated:
        shaped += 10.0
    return shaped, state
