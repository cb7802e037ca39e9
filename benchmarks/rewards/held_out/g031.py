def reward_fn(obs, action, reward, terminated, truncated, info, state):
    drift = abs(float(obs[14]))
    return reward - 0.1 * drift + 0.1 * info["x_velocity"], state
