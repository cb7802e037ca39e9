def reward_fn(obs, action, reward, terminated, truncated, info, state):
    outcome = info.get("termination_reason", "")
    if outcome == "lava":
        return -0.5, state

    # new columns only
    column = info["agent_pos"][0]
    shaped = reward
    if column > state.get("column", 1) and not terminated:
        state["column"] = column
        shaped += 0.1
    return shaped, state
