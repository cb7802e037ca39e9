USEFUL = {"ball": 0.1, "key": 0.2}
DISTRACTOR = -1.2


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Handle what's needed to get through the door, and leave the rest alone."""
    handled = state.setdefault("handled", set())
    words = info["event_text"].split()
    shaping = 0.0

    if words[:2] == ["picked", "up"]:
        kind = words[-1]
        if kind not in handled:
            handled.add(kind)
            shaping += USEFUL.get(kind, DISTRACTOR)
    elif words[-1:] == ["unlocked)"]:
        shaping += 0.3

    return reward + shaping, state
