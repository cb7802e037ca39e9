def reward_fn(obs, action, reward, terminated, truncated, info, state):
    shaped = reward
    if info["loaded"]:
        shaped += 0.05
    return shaped, state
