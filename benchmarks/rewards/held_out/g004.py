STAGES = ((0.15, 0.2), (0.1, 0.3), (0.05, 0.5))


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    d = info["distance_to_target"]
    shaped = reward - d
    for radius, bonus in STAGES:
        if d < radius and radius not in state:
            state[radius] = True
            shaped += bonus
    if d < 0.05:
        shaped += 0.3 - 0.005 * float(np.abs(obs[6:8]).sum())
    return shaped, state
