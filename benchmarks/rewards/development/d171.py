def reward_fn(obs, action, reward, terminated, truncated, info, state):
    x, _ = info["agent_pos"]
    event = info["event_text"]
    total = reward

    # 1. the key
    if event.endswith("key") and not state.get("got_key"):
        state["got_key"] = True
        total += 0.1

    # 2. the door
    if "unlocked" in event and not state.get("door_open"):
        state["door_open"] = True
        total += 0.2

    # 3. the second room
    if x > 5 and not state.get("in_room"):
        state["in_room2"] = True
        total += 0.1

    return total, state
