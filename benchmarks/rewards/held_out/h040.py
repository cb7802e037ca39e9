def urgency(info):
    """Grows as the deadline approaches."""
    steps_left = info["max_steps"] - info["step_count"]
    return 1.0 / steps_left


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    bonus = 0.0
    for flag, hit, value in (
        ("key", "key" in info["carrying"], 0.15),
        ("door", "unlocked" in info["event_text"], 0.25),
    ):
        if hit and flag not in state:
            state[flag] = True
            bonus += value

    return reward + bonus - 0.02 * urgency(info), state
