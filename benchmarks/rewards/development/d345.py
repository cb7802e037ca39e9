def reward_fn(obs, action, reward, terminated, truncated, info, state):
    x, v = float(obs[0]), float(obs[1])
    shaped = reward + 5.0 * abs(v)
    if terminated:
        shaped -= 100.0
    return shaped, state
