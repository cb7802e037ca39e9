def reward_fn(obs, action, reward, terminated, truncated, info, state):
    d = info.get("distance", 0.0)
    shaped = reward + 20.0 * (state.get("d", d) - d)
    state["d"] = d
    return shaped + float(info["is_success"]), state
