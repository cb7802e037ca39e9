def reward_fn(obs, action, reward, terminated, truncated, info, state):
    speed = abs(float(obs[1]))
    shaped = reward + 300.0 * speed
    return shaped, state
