def reward_fn(obs, action, reward, terminated, truncated, info, state):
    d = info["distance_to_target"]
    shaped = reward - d
    if terminated and info["is_success"]:
        shaped += 10.0
    return shaped, state
