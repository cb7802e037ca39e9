def reward_fn(obs, action, reward, terminated, truncated, info, state):
    v = info["x_velocity"]
    shaped = reward + v
    if terminated:
        shaped += 50.0
    return shaped, state
