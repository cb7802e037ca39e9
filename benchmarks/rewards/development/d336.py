def reward_fn(obs, action, reward, terminated, truncated, info, state):
    shaped = reward + 0.5 * info.get("forward_velocity", 0.0)
    return shaped, state
