def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event = info.get("event_text", "")
    count = state.get("count", 0)

    if "door" in event:
        count += -1 if event.startswith("closed") else 1

    peak = max(count, state.get("peak", 0))
    bonus = (peak ** 0.5 - state.get("peak", 0) ** 0.5) * 0.2

    state.update(count=count, peak=peak)
    return 2 * reward + bonus, state
