def reward_fn(obs, action, reward, terminated, truncated, info, state):
    shaped = info["x_velocity"] * 0.1 + 0.01
    if terminated:
        shaped += 500.0
    return shaped, state
