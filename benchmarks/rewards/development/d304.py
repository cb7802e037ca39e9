def reward_fn(obs, action, reward, terminated, truncated, info, state):
    d = info["distance_to_target"]
    shaped = reward - 0.1 * math.log(d + 1e-3)
    if d < 0.05:
        shaped -= 0.002 * float(obs[6] ** 2 + obs[7] ** 2)
    if d < 0.0005:
        shaped += 0.2
    return shaped, state
