def reward_fn(obs, action, reward, terminated, truncated, info, state):
    shaped = -abs(float(obs[2])) - 0.1
    return shaped, state
