def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event = info["event_text"]
    paid = state.setdefault("paid", set())

    def once(name, value):
        fresh = name not in paid
        paid.add(name)
        return value * fresh

    if event.startswith("opened door"):
        bonus = once("side door", 0.1)
    elif "unlocked" in event:
        bonus = once("locked door", 0.3)
    elif event.endswith("key"):
        bonus = once("key", 0.15)
    else:
        bonus = 0.0
    return reward + bonus, state
