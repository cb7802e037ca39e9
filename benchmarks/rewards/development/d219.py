NAMES = ["red", "green", "blue", "purple", "yellow", "grey"]


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Pay for a key once the lock that it fits has been seen as well."""
    locks = state.setdefault("locks", set())
    keys = state.setdefault("keys", set())
    event = info["event_text"]

    locked = (obs[:, :, 0] == 4) & (obs[:, :, 2] == 2)
    locks.update(NAMES[c] for c in obs[:, :, 1][locked])

    if event.startswith("picked up"):
        colour, kind = event.lstrip("picked up ").split()
        if kind == "key":
            keys.add(colour)

    matched = len(keys & locks)
    bonus = 0.15 * (matched - state.get("matched", 0))
    state["matched"] = matched

    if "unlocked" in event:
        bonus += 0.15
    return reward + bonus, state
