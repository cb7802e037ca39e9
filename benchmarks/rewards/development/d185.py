def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event = info["event_text"]
    shaped = reward

    if event.endswith("key") and event.startswith("picked") and not state.get("key_paid"):
        state["key_paid"] = True
        state["first_grip"] = info["step_count"]
        shaped += 0.2
    elif "unlocked" in event:
        # a little extra for going straight there without letting go
        shaped += 0.3 if "first_grip" in state else 0.25
    elif event.startswith("dropped"):
        del state["first_grip"]

    return shaped, state
