def reward_fn(obs, action, reward, terminated, truncated, info, state):
    offset = info["target_pos"] - info["end_effector_pos"]
    shaped = reward
    if info["distance_to_target"] < 0.1:
        shaped += 0.1 * float(np.dot(offset, action))
    return shaped, state
