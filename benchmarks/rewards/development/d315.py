def reward_fn(obs, action, reward, terminated, truncated, info, state):
    inside = info["is_success"]
    shaped = reward
    if inside and not state.get("inside"):
        shaped += 2.0
    state["inside"] = inside
    return shaped, state
