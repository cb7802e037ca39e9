def reward_fn(obs, action, reward, terminated, truncated, info, state):
    leg = float(np.linalg.norm(obs["address"] - obs["parcel"]))
    remaining = info["to_parcel"] + leg if not info["loaded"] else info["to_address"]
    shaped = reward + 0.03 * (state.get("remaining", remaining) - remaining)
    state["remaining"] = remaining
    return shaped, state
