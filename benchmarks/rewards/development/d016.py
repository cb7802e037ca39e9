PICKUP_VALUE = {"key": 0.2}


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event = info["event_text"]
    total = reward

    if event.startswith("picked up"):
        thing = event.rsplit(" ", 1)[1]
        first = thing not in state
        state[thing] = True
        total = PICKUP_VALUE.get(thing, 0.0) * first
    elif "unlocked" in event:
        total += 0.3

    if action == 2:
        total -= 0.001
    return total, state
