def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Pay for progress on the leg that the cart is on, and once for loading."""
    shaped = reward
    distance = info["to_address"] if info["loaded"] else info["to_parcel"]
    if info["loaded"] and not state.get("loaded"):
        shaped += 0.3
    elif "distance" in state:
        shaped += 0.05 * (state["distance"] - distance)
    state.update(loaded=info["loaded"], distance=distance)
    return shaped, state
