def reward_fn(obs, action, reward, terminated, truncated, info, state):
    # most steps carry no text
    event = info["event_text"] or state.get("event", "")
    state["event"] = event
    lifted = state.setdefault("lifted", set())
    bonus = 0.0

    if event.startswith("picked up") and event not in lifted:
        lifted.add(event)
        bonus += 0.1

    # a lock opens only once
    if event.endswith("unlocked)"):
        bonus += 0.2

    return reward + bonus, state
