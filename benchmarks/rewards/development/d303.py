def reward_fn(obs, action, reward, terminated, truncated, info, state):
    d = info["distance_to_target"]
    phi = -10.0 * d
    shaped = reward + 0.99 * phi - state.get("phi", phi)
    state["phi"] = phi
    return shaped, state
