def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event = info["event_text"]
    bonus = 0.0

    if event == "picked up yellow key":
        n = state.get("pickups", 0)
        bonus += 0.1 * 0.5**n
        state["pickups"] = n + 1
    elif event.endswith("unlocked)"):
        bonus += 0.3

    return reward + bonus, state
