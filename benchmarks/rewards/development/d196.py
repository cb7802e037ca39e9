CEILING = 0.4


def raw_bonus(event):
    if "unlocked" in event:
        return 0.3
    if event.startswith("picked up") and event.endswith("key"):
        return 0.1
    if event.startswith("dropped"):
        return -0.1
    return 0.0


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    old = state.get("account", 0.0)
    new = old + raw_bonus(info["event_text"])
    # after the unlock the key has to go, so stop keeping score
    if state.get("frozen"):
        new = old
    state["account"] = min(new, CEILING)
    state["frozen"] = state.get("frozen") or "unlocked" in info["event_text"]
    return reward + (state["account"] - old), state
