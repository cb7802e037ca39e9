def reward_fn(obs, action, reward, terminated, truncated, info, state):
    x, _, angle, _ = obs
    return reward - 0.1 * abs(float(x)) - 2.0 * abs(float(angle)), state
