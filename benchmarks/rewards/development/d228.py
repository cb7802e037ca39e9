GOT_KEY, GOT_DOOR = 1 << 0, 1 << 1
PAYOUT = {GOT_KEY: 0.15, GOT_DOOR: 0.3}


def milestone(event):
    if event.startswith("picked up") and event.endswith("key"):
        return GOT_KEY
    if event.endswith("unlocked)"):
        return GOT_DOOR
    return 0


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    flags = state.get("flags", 0)
    bit = milestone(info["event_text"])

    if bit and not flags & bit:
        reward += PAYOUT[bit]
    flags ^= bit  # record it

    return reward, {"flags": flags}
