def reward_fn(obs, action, reward, terminated, truncated, info, state):
    has_key = info.get("carrying") is not None
    shaped = reward

    if has_key and not state.get("key_paid"):
        state["key_paid"] = True
        shaped += 0.2

    if "unlocked" in info.get("event_text", ""):
        shaped += 0.3

    return shaped, state
