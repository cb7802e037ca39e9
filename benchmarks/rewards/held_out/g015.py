def reward_fn(obs, action, reward, terminated, truncated, info, state):
    return reward + 10.0 * abs(float(obs[1])), state
