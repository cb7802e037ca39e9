STEP_COST = 0.02


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Minimum-time formulation."""
    shaped = reward - STEP_COST

    if terminated and reward == 0:
        remaining = info["max_steps"] - info["step_count"]
        shaped -= STEP_COST * remaining + 0.2

    if info["agent_pos"][0] == 3 and "across" not in state:
        state["across"] = True
        shaped += 0.2

    return shaped, state
