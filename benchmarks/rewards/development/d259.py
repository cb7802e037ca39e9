EPISODE_CAP = 1.0  # keep returns on the scale of the original task


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event = info["event_text"]
    raw = reward

    if event.startswith("picked up") and not state.get("key"):
        state["key"] = True
        raw += 0.5
    if "unlocked" in event:
        raw += 0.5

    earned = state.get("earned", 0.0)
    paid = min(raw, EPISODE_CAP - earned)
    state["earned"] = earned + paid

    return paid, state
