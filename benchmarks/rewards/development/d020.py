def reward_fn(obs, action, reward, terminated, truncated, info, state):
    x = info["agent_pos"][0]
    previous_x = state.get("x", 1)
    state["x"] = x

    if terminated and not info["is_success"]:
        return -0.5, state

    # the only survivable tile in column 2 is the gap
    found_gap = x == 2 and previous_x != 2
    return reward + (0.25 if found_gap else 0.0), state
