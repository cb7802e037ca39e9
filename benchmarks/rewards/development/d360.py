def reward_fn(obs, action, reward, terminated, truncated, info, state):
    shaped = reward
    if terminated:
        shaped += 20.0
    return shaped, state
