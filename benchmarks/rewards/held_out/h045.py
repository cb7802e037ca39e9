def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event = info["event_text"]
    held = info["carrying"]
    bonus = 0.0

    # 1. search the boxes (there are two, and each can be opened once)
    if event.startswith("opened box"):
        bonus += 0.05

    # 2. first useful item in hand
    if "key" in held or "ball" in held and not state.get("item_paid"):
        state["item_paid"] = True
        bonus += 0.1

    # 3. locked doors
    if "unlocked" in event:
        bonus += 0.15

    return reward + bonus, state
