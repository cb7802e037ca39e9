def reward_fn(obs, action, reward, terminated, truncated, info, state):
    shaped = reward
    if obs[0] > 0.95 and abs(obs[2]) < 1.0:
        shaped += 2.0
    return shaped, state
