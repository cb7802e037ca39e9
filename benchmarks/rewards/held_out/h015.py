VALUES = {"ball": 0.08, "key": 0.12, "door": 0.25}


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event = info["event_text"]
    if event == "" or event.startswith("dropped"):
        return reward, state

    if event.startswith("picked up"):
        name = event.split()[-1]
    elif event.startswith("opened door"):
        name = "door"

    claimed = state.setdefault("claimed", set())
    if name in claimed:
        return reward, state

    claimed.add(name)
    return reward + VALUES.get(name, 0.0), state
