EVENT_REWARDS = {
    "picked up": 0.3,
    "dropped": -0.1,
    "unlocked": 0.4,
    "reached goal": 0.5,
}

STEP_PENALTY = 0.0005
BUMP_PENALTY = 0.001


def event_reward(text):
    """Sum the rewards of all the phrases in an event."""
    if not text:
        return 0.0
    text = text.lower()
    return sum(value for phrase, value in EVENT_REWARDS.items() if phrase in text)


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    if not isinstance(state, dict):
        state = {}

    try:
        shaped = float(reward)
    except (TypeError, ValueError):
        shaped = 0.0

    # Key events; losing the key is penalised
    shaped += event_reward(info.get("event_text"))

    # Efficiency
    shaped -= STEP_PENALTY
    pos = info.get("agent_pos")
    if action == 2 and pos == state.get("prev_pos"):
        shaped -= BUMP_PENALTY
    state["prev_pos"] = pos

    shaped = min(max(shaped, -1.0), 2.0)
    return shaped, state
