def reward_fn(obs, action, reward, terminated, truncated, info, state):
    time_cost = 4.0
    shaped = reward - time_cost
    return shaped + 0.1 * info["x_velocity"], state
