def reward_fn(obs, action, reward, terminated, truncated, info, state):
    x, _ = info["agent_pos"]
    last_x = state.get("x", 1)
    state["x"] = x

    died = terminated and not info["is_success"]
    # the lava strip is column 2: being there alive means the gap was found
    found_gap = x == 2 and last_x == 1 and not died

    return (
        reward
        + 0.3 * found_gap
        - 0.5 * died
        - 0.001
    ), state
