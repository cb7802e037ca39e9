def reward_fn(obs, action, reward, terminated, truncated, info, state):
    v = info["x_velocity"]
    shaped = reward + math.sqrt(v)
    return shaped, state
