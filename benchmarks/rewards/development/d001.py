def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event = info["event_text"]
    shaped = reward

    if event.startswith("picked up"):
        if not event.endswith("key"):
            # leave the distractors alone
            shaped -= 1.5
        elif "key" not in state:
            state["key"] = True
            shaped += 0.2

    if "unlocked" in event:
        shaped += 0.3

    return shaped, state
