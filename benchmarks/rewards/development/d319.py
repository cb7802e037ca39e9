def reward_fn(obs, action, reward, terminated, truncated, info, state):
    d = info["distance_to_target"]
    shaped = reward + 0.002 * (1.0 - math.tanh(10 * d))
    return shaped, state
