IGNORED = ("dropped", "closed")


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Curiosity over events: anything the agent has not done yet this episode."""
    event = info.get("event_text", "")
    familiar = state.setdefault("familiar", {""})

    curiosity = 0.0
    if event not in familiar and not event.startswith(IGNORED):
        curiosity = 0.08 if "unlocked" in event else 0.03
    familiar.add(event)

    total = reward + curiosity
    if not math.isfinite(total):
        total = 0.0
    return total, state
