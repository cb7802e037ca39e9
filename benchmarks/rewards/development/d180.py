EVENT_REWARDS = {
    "picked up yellow key": 0.2,
    "dropped yellow key": -0.02,
    "opened door (yellow, unlocked)": 0.3,
    "closed door (yellow)": -0.1,
    "opened door (yellow)": 0.1,
}


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Every reversible event has a matching entry for its undoing."""
    return reward + EVENT_REWARDS.get(info["event_text"], 0.0), state
