def reward_fn(obs, action, reward, terminated, truncated, info, state):
    state.setdefault("pending", 0.0)
    event = info["event_text"]
    shaped = reward

    if event == "picked up yellow key" and not state.get("key"):
        state["key"] = True
        shaped += 0.1

    if "unlocked" in event:
        state["pending"] += 0.2

    # settle the door bonus
    shaped += state["pending"]
    return shaped, state
