def reward_fn(obs, action, reward, terminated, truncated, info, state):
    return reward + 0.5 * float(obs[0]), state
