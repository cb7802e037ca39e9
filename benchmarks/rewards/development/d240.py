PALETTE = ("red", "green", "blue", "purple", "yellow", "gray")
KEY_EVENTS = frozenset(f"picked up {c} key" for c in PALETTE)


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    text = info["event_text"]
    level = state.get("level", 0)

    # 1: side room open, 2: key in hand, 3: locked room open
    if text.endswith("unlocked)"):
        reached, pay = 3, 0.25
    elif text in KEY_EVENTS:
        reached, pay = 2, 0.2
    elif text.startswith("opened door"):
        reached, pay = 1, 0.1
    else:
        reached, pay = 0, 0.0

    if reached > level:
        state["level"] = reached
        reward += pay
    return reward, state
