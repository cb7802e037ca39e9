COLUMN_BONUS = 0.1
DEATH_PENALTY = 0.5


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Push the agent rightwards, through the gap."""
    if terminated and not info["is_success"]:
        return -DEATH_PENALTY, state

    x, _ = info["agent_pos"]
    frontier = state.get("frontier", 1)
    gained = max(0, x - frontier)
    state["frontier"] = frontier + gained
    return reward + COLUMN_BONUS * gained, state
