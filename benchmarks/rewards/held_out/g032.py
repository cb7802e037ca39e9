def reward_fn(obs, action, reward, terminated, truncated, info, state):
    bonus = math.sqrt(info["x_velocity"])
    return reward + 0.2 * bonus, state
