STEP_COST = 0.004
DEATH = 0.3
GAP_BONUS = 0.15


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    shaped = reward - STEP_COST

    if "lava" in info["event_text"]:
        remaining = info["max_steps"] - info["step_count"]
        return shaped - DEATH - STEP_COST * remaining, state

    if info["agent_pos"][0] >= 2:
        shaped += state.get("gap_bonus", GAP_BONUS)
        state["gap_bonus"] = 0.0

    return shaped, state
