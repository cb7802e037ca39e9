def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event, carrying = info["event_text"], info["carrying"]
    awards = []

    if event.startswith("picked up") and carrying.endswith("key"):
        awards.append(("key", 0.15))
    if event.startswith("dropped") and "ball" in carrying:
        awards.append(("ball set aside", 0.15))
    if "unlocked" in event:
        awards.append(("door", 0.2))

    total = reward
    for name, value in awards:
        if not state.get(name):
            state[name] = True
            total += value
    return total, state
