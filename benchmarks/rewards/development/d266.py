def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event = info["event_text"]
    holding_key = info["carrying"].endswith("key")
    just_took_key = event.startswith("picked up") and event.endswith("key")
    r = reward

    # milestone 1: the side room
    if event.startswith("opened door") and not state.get("m1"):
        state["m1"] = True
        r += 0.05

    # milestone 2: the key
    if holding_key or just_took_key and not state.get("m2"):
        state["m2"] = True
        r += 0.1

    # milestone 3: the lock
    if "unlocked" in event and not state.get("m3"):
        state["m3"] = True
        r += 0.2

    return r, state
