def reward_fn(obs, action, reward, terminated, truncated, info, state):
    x, v = float(obs[0]), float(obs[1])
    shaped = reward + 200.0 * abs(v)
    return shaped, state
