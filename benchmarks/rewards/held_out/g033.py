def reward_fn(obs, action, reward, terminated, truncated, info, state):
    shaped = reward + 5.0 * abs(float(obs[1]))
    if obs[0] >= 5.0:
        shaped += 100.0
    return shaped, state
