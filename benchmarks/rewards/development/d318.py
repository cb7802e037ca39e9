def reward_fn(obs, action, reward, terminated, truncated, info, state):
    d = info["distance_to_target"]
    shaped = -d
    shaped -= 20.0 * float(np.square(action).sum())
    return shaped, state
