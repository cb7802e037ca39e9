def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event = info.get("event_text", "")
    name, value = None, 0.0

    if "picked up" in event and "ball" in event:
        name, value = "ball", 0.1
    elif "picked up" in event and "key" in event:
        name, value = "key", 0.15
    elif "opened door" in event:
        name, value = "door", 0.02
    elif "unlocked" in event:
        name, value = "unlock", 0.4

    if name is not None and not state.get(name):
        state[name] = True
        return reward + value, state
    return reward, state
