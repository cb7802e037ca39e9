def reward_fn(obs, action, reward, terminated, truncated, info, state):
    elapsed = info["step_count"] / info["max_steps"]

    match info["event_text"].split():
        case ["reached", "goal"]:
            return 2.0 - elapsed, state
        case [*_, "lava"]:
            return -1.0, state

    x, _ = info["agent_pos"]
    if x > state.get("frontier", 1):
        state["frontier"] = x
        return 0.15, state

    return -0.002, state
