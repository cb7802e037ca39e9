def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event = info["event_text"]
    shaped = reward

    if "key" in event and not state.get("key"):
        state["key"] = True
        shaped += 0.2
    if "unlocked" in event:
        shaped += 0.3

    # urgency grows as the clock runs down
    remaining = info["max_steps"] - info["step_count"]
    shaped -= 0.01 / remaining
    return shaped, state
