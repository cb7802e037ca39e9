def reward_fn(obs, action, reward, terminated, truncated, info, state):
    shaped = reward - 1e-4 * info["distance_to_target"]
    return shaped, state
