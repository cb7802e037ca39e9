STRIP = [[2, 1], [2, 2], [2, 3]]


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    if info["event_text"] == "stepped in lava":
        return reward - 0.5, state

    # alive on the strip means standing in the gap
    if info["agent_pos"] in STRIP and not state.get("gap"):
        state["gap"] = True
        return reward + 0.3, state

    return reward, state
