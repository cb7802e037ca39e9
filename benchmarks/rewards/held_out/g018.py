def reward_fn(obs, action, reward, terminated, truncated, info, state):
    shaped = reward
    if info["loaded"]:
        shaped += 0.05
    else:
        shaped -= 0.001 * info["to_parcel"]
    return shaped, state
