def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event = info["event_text"]
    shaped = reward

    # handling objects is the skill that this task needs
    if event.startswith("picked up") and not terminated:
        state["pickups"] = state.get("pickups", 0) + 1
        if state["pickups"] < 5:
            shaped += 0.05

    if "unlocked" in event:
        shaped += 0.4

    return shaped, state
