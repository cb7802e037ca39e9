def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Written from scratch, so that the three endings are clearly separated."""
    used = info["step_count"] / info["max_steps"]

    if info["is_success"]:
        return 2.0 - used, state
    if terminated:
        return -1.0, state
    if truncated:
        return -0.25, state

    if info["agent_pos"][0] == 2 and not state.get("gap"):
        state["gap"] = True
        return 0.25, state
    return 0.0, state
