AHEAD = [(1, 0), (0, 1), (-1, 0), (0, -1)]


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    ledger = state.setdefault("ledger", {})
    before = sum(ledger.values())
    event = info["event_text"]

    if event.startswith("opened door"):
        dx, dy = AHEAD[info["agent_dir"]]
        x, y = info["agent_pos"]
        ledger.setdefault((x + dx, y + dy), 0.2 if "unlocked" in event else 0.1)
        if "unlocked" in event:
            state["unlocked"] = True
    elif event.startswith("picked up") and event.endswith("key"):
        ledger["key"] = 0.15
    elif event.startswith("dropped") and state.get("unlocked"):
        ledger["hands free"] = 0.1

    return reward + (sum(ledger.values()) - before), state
