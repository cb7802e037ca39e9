def reward_fn(obs, action, reward, terminated, truncated, info, state):
    shaped = reward
    shaped += 4.0 * abs(float(obs[2]))
    return shaped, state
