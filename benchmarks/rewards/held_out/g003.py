def reward_fn(obs, action, reward, terminated, truncated, info, state):
    shaped = reward - info["distance_to_target"]
    shaped += 1.5 * float(np.abs(action[:3]).sum())
    return shaped, state
