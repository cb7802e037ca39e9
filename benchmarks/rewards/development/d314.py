def reward_fn(obs, action, reward, terminated, truncated, info, state):
    d = info["distance_to_target"]
    shaped = reward
    if 0.05 < d < 0.1:
        shaped += 0.5
    return shaped, state
