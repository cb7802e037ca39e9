def reward_fn(obs, action, reward, terminated, truncated, info, state):
    x, v = float(obs[0]), float(obs[1])
    shaped = reward + 0.1 * math.log(x + 1.2)
    return shaped, state
