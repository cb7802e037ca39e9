def current_event(info, state):
    state["event"] = info["event_text"] or state.get("event", "")
    return state["event"]


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event = current_event(info, state)
    bonus = 0.0

    # The key can be dropped and retaken, so this one needs a guard.
    if event.startswith("picked up") and event.endswith("key"):
        if not state.get("key_paid"):
            bonus += 0.1
        state["key_paid"] = True

    # A door never locks again.
    if event.endswith("unlocked)"):
        bonus += 0.15

    return reward + bonus, state
