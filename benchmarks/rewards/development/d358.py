def reward_fn(obs, action, reward, terminated, truncated, info, state):
    shaped = -1.0 if terminated else 0.0
    return shaped, state
