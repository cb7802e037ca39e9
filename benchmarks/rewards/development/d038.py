def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event = info["event_text"]
    phase = state.get("phase", "find key")
    bonus = 0.0

    if phase == "find key":
        if event.endswith("key"):
            phase, bonus = "open door", 0.15
    elif phase == "open door":
        if "unlocked" in event:
            phase, bonus = "get box", 0.25
    elif event.startswith("dropped"):
        # the box can only be lifted with empty hands
        bonus = 0.1

    state["phase"] = phase
    return reward + bonus, state
