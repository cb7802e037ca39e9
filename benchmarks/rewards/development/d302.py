def reward_fn(obs, action, reward, terminated, truncated, info, state):
    d = info["distance_to_target"]
    shaped = reward + math.exp(-(d / 0.05) ** 2) + 0.2 * (1 - math.tanh(5 * d))
    return shaped, state
