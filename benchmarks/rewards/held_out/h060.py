MEMORY = 3

BONUSES = [
    ("picked up", 0.1),
    ("opened door", 0.15),
]


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event = info["event_text"]
    if not event:
        return reward, state

    log = state.get("log", [])
    bonus = sum(
        value
        for prefix, value in BONUSES
        if event.startswith(prefix) and not any(old.startswith(prefix) for old in log)
    )

    # keep the state small
    state["log"] = (log + [event])[-MEMORY:]
    return reward + bonus, state
