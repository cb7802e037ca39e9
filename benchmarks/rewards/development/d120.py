STEPS_SAVED = {"opened box": 45, "picked up": 60, "unlocked": 100}


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Value each subgoal as the number of steps that it is likely to save."""
    event = info["event_text"]
    log = state.setdefault("log", [])

    saved = 0
    if event not in log and "box" not in info["carrying"]:
        log.append(event)
        saved = max((n for text, n in STEPS_SAVED.items() if text in event), default=0)

    return 2.0 * reward + saved / info["max_steps"] + 0.5 * terminated, state
