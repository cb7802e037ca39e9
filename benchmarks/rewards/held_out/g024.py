def reward_fn(obs, action, reward, terminated, truncated, info, state):
    x = info["x_position"]
    advance = x - state.get("x", x)
    state["x"] = x
    return reward + 20.0 * advance, {}
