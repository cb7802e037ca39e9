def reward_fn(obs, action, reward, terminated, truncated, info, state):
    x, v = float(obs[0]), float(obs[1])
    shaped = reward
    if (action - 1) * v > 0:
        shaped += 0.5
    return shaped, state
