def reward_fn(obs, action, reward, terminated, truncated, info, state):
    shaped = reward - 0.5 * info["distance_to_target"]
    if terminated and info["is_success"]:
        shaped += 10.0
    return shaped, state
