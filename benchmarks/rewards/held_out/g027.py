def reward_fn(obs, action, reward, terminated, truncated, info, state):
    d = info["distance_to_target"]
    closeness = math.exp(-d / 0.05)
    return reward + 0.5 * closeness, state
