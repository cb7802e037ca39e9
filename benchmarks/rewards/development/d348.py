def reward_fn(obs, action, reward, terminated, truncated, info, state):
    d = info["to_address"] if info["loaded"] else info["to_parcel"]
    same_leg = state.get("loaded") == info["loaded"]
    gain = state["d"] - d if same_leg else 0.0
    state.update(d=d, loaded=info["loaded"])
    shaped = 10.0 * reward + 0.2 * gain - 0.01
    return shaped, state
