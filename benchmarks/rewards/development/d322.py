def reward_fn(obs, action, reward, terminated, truncated, info, state):
    v = info["x_velocity"]
    shaped = reward + 0.5 * min(v, 3.0)
    if v > 5.0:
        shaped += 0.5
    if terminated:
        shaped -= 20.0
    return shaped, state
