def reward_fn(obs, action, reward, terminated, truncated, info, state):
    d = info["distance_to_target"]
    shaped = -2.0 * d - 0.05 * float(np.square(action).sum())
    if info["is_success"]:
        shaped += 0.5
    return shaped, state
