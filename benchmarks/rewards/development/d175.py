POINTS = {"door": 1, "key": 2, "unlock": 3}


def percent(value):
    return value / 100


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event = info["event_text"]
    name = (
        "unlock" if "unlocked" in event
        else "door" if event.startswith("opened")
        else "key" if event.endswith("key")
        else None
    )
    share = 0.0
    if name and name not in state:
        state[name] = True
        share = percent(POINTS[name])

    return reward + percent(share), state
