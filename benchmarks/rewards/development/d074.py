def reward_fn(obs, action, reward, terminated, truncated, info, state):
    shaped = reward
    remaining = 1.0 - info["step_count"] / info["max_steps"]

    if info["agent_pos"][0] == 3 and not state.get("across"):
        state["across"] = True
        shaped += 0.1

    # finishing early deserves extra credit
    if terminated:
        shaped += remaining

    return shaped, state
