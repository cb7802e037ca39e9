def reward_fn(obs, action, reward, terminated, truncated, info, state):
    pitch = float(obs[1])
    shaped = reward
    if abs(pitch) > 1.0:
        shaped -= 1.0
    return shaped + 0.05 * max(info["x_velocity"], 0.0), state
