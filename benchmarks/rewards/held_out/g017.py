def reward_fn(obs, action, reward, terminated, truncated, info, state):
    d = info["distance_to_target"]
    gain = state.get("last", d) - d
    state["last"] = d
    shaped = reward + 200.0 * max(gain, 0.0)
    return shaped, state
