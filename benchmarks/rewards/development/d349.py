def reward_fn(obs, action, reward, terminated, truncated, info, state):
    left = info["to_address"] if info["loaded"] else info["to_parcel"] + float(np.linalg.norm(obs["parcel"] - obs["address"]))
    shaped = reward - 0.002 * left
    return shaped, state
