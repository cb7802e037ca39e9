def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event = info.get("event_text", "")
    shaped = reward

    if "picked up" in event and "key" in event and not state.get("key"):
        state["key"] = True
        shaped += 0.15

    if "unlocked" in event and not state.get("door"):
        state["door"] = True
        shaped += 0.25

    # the box can only be lifted with empty hands
    if state.get("door") and event.startswith("dropped"):
        shaped += 0.15

    return shaped, state
