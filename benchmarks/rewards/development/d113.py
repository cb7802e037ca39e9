def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event = info["event_text"]
    shaped = reward

    if "opened box" in event:
        shaped += 0.08

    if "key" in info["carrying"] or "key" in event and not state.get("key_paid"):
        state["key_paid"] = True
        shaped += 0.1

    if "unlocked" in event:
        shaped += 0.2

    return shaped, state
