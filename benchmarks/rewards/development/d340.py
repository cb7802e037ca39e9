def reward_fn(obs, action, reward, terminated, truncated, info, state):
    x, v = float(obs[0]), float(obs[1])
    phi = 20.0 * math.sin(3 * x) + 12000.0 * v * v
    shaped = reward + 0.99 * phi - state.get("phi", phi)
    state["phi"] = phi
    return shaped, state
