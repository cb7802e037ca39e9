def reward_fn(obs, action, reward, terminated, truncated, info, state):
    d = info["distance_to_target"]
    shaped = reward
    for radius in (0.12, 0.08, 0.05):
        if d < radius and radius not in state:
            state[radius] = True
            shaped += 1.5
    return shaped, state
