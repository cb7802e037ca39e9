def reward_fn(obs, action, reward, terminated, truncated, info, state):
    shaped = reward
    if info.get("has_parcel") and not state.get("paid"):
        state["paid"] = True
        shaped += 0.3
    return shaped, state
