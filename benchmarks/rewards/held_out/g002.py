def reward_fn(obs, action, reward, terminated, truncated, info, state):
    shaped = -2.0 * info["distance_to_target"] - 0.05 * float(np.dot(action, action))
    if truncated and info["is_success"]:
        shaped += 5.0
    return shaped, state
