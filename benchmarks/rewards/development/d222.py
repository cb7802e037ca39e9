FIRST_TIME = {"picked up": 0.2, "unlocked": 0.3}
EVERY_TIME = {"dropped": -1.5, "closed door": -0.02}


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Reward progress once; always charge for undoing it."""
    event = info["event_text"]
    total = reward

    for phrase, value in FIRST_TIME.items():
        if phrase in event and phrase not in state:
            state[phrase] = True
            total += value

    for phrase, value in EVERY_TIME.items():
        if event.startswith(phrase):
            total += value

    return total, state
