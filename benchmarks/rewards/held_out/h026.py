LAVA_COST = 0.5
ROW_BONUS = 0.03


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    shaped = float(reward)

    if "lava" in info:
        shaped -= LAVA_COST

    # scanning along the strip for the gap: each new row counts once
    row = info["agent_pos"][1]
    if not terminated and row > state.get("lowest_row", 1):
        state["lowest_row"] = row
        shaped += ROW_BONUS

    return shaped, state
