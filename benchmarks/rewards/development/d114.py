def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event = info.get("event_text", "").strip().upper()
    keys = state.setdefault("keys", set())
    shaped = reward

    if event.startswith("OPENED") and "box" in event:
        shaped += 0.1
    if event.startswith("PICKED UP") and event.endswith("KEY") and event not in keys:
        keys.add(event)
        shaped += 0.1
    if "UNLOCKED" in event:
        shaped += 0.15
    if terminated:
        shaped += 0.7

    return shaped, state
