def reward_fn(obs, action, reward, terminated, truncated, info, state):
    x = info["x_position"]
    speed = (state.get("x", x) - x) / 0.05
    state["x"] = x
    return speed - info["control_cost"], state
