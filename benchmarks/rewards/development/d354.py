def reward_fn(obs, action, reward, terminated, truncated, info, state):
    d = info["to_address"] if info["loaded"] else info["to_parcel"]
    shaped = reward + 0.2 / (1.0 + d)
    return shaped, state
