def reward_fn(obs, action, reward, terminated, truncated, info, state):
    shaped = reward
    shaped += 2.0 + float(obs[0])
    if terminated:
        shaped += 10.0
    return shaped, state
