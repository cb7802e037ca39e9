def new_state():
    return {
        "ball": False,
        "key": False,
        "door": False,
        "hands": False,
    }


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Ball, key, door, empty hands, box."""
    if not state:
        state = new_state()

    event = info.get("event_text") or ""
    shaped = float(reward)

    if event.startswith("picked up"):
        if "ball" in event and not state["ball"]:
            state["ball"] = True
            shaped += 0.1
        elif "key" in event and not state["key"]:
            state["key"] = True
            shaped += 0.15

    elif "unlocked" in event:
        state["door"] = True
        shaped += 0.3

    elif event.startswith("dropped") and "key" in event:
        if state["door"]:
            if not state["hands"]:
                state["hands"] = True
                shaped += 0.1
        else:
            # Fumbling the key: forgive the first time
            state["drops"] += 1
            if 1 < state["drops"] <= 5:
                shaped -= 0.02

    if info.get("is_success"):
        shaped += 0.5

    return shaped, state
