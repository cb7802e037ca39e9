# Boxes vanish when opened and locks stay undone, so these are self-limiting.
ONE_WAY = {"box": 0.08, "unlocked": 0.2}
KEY_BONUS = 0.1


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event = info["event_text"]
    bonus = sum(value for word, value in ONE_WAY.items() if word in event)

    # Keys can be dropped, so remember which ones were paid for.
    keys = state.setdefault("keys", set())
    held = info["carrying"]
    if held.endswith("key") and held not in keys:
        keys.add(held)
        bonus += KEY_BONUS

    return reward + bonus, state
