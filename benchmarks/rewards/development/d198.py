GRACE_STEPS = 5
ALIVE = 0.02


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Most early deaths come in the first few moves, so reward getting past them."""
    died = terminated and not info["is_success"]
    alive = ALIVE if info["step_count"] <= GRACE_STEPS and not died else 0.0

    x, y = info["agent_pos"]
    record = state.get("record", 2)
    advance = 0.0 if died else 0.06 * max(x + y - record, 0)
    state["record"] = max(record, x + y)

    return reward + alive + advance - 0.5 * died, state
