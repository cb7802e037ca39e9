def reward_fn(obs, action, reward, terminated, truncated, info, state):
    advances = state.setdefault("advances", {})
    before = sum(advances.values())
    event = info["event_text"]

    if event.startswith("opened door"):
        advances["unlock" if "unlocked" in event else "door"] = 0.15
    if "key" in info["carrying"]:
        advances["key"] = 0.2

    shaped = reward + sum(advances.values()) - before
    if truncated and not info["is_success"]:
        shaped -= sum(advances.values())
    return shaped, state
