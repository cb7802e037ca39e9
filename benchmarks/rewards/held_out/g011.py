def reward_fn(obs, action, reward, terminated, truncated, info, state):
    d = info["to_address"] if info["loaded"] else info["to_parcel"]
    shaped = reward
    if d < state.get("d", d):
        shaped += 0.1
    state["d"] = d
    return shaped, state
