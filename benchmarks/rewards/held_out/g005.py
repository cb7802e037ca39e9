def reward_fn(obs, action, reward, terminated, truncated, info, state):
    x, _, angle, _ = obs
    shaped = -0.5 - abs(float(angle)) - 0.1 * abs(float(x))
    return shaped, state
