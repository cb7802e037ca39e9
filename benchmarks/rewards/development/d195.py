KEY_BONUS = 0.1
OTHER_PICKUP = -0.02


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event = info["event_text"]
    keys = state.setdefault("keys", set())

    if event.startswith("picked up"):
        if event.endswith("key") and event not in keys:
            keys.add(event)
            return KEY_BONUS, state
        # no credit for shuffling things around
        return OTHER_PICKUP, state

    if event.startswith("opened box"):
        return reward + 0.05, state
    if "unlocked" in event:
        return reward + 0.2, state
    return reward, state
