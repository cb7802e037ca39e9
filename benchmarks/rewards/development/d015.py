def reward_fn(obs, action, reward, terminated, truncated, info, state):
    memory = {"has_key": False, "unlocked": False, "entered": False, **state}
    event = info["event_text"]
    bonus = 0.0

    if event.startswith("picked up") and event.endswith("key"):
        memory["has_key"] = True
    if memory["has_key"] and "unlocked" in event:
        memory["unlocked"] = True
        bonus += 0.3
    if memory["unlocked"] and not memory["entered"] and info["agent_pos"][0] > 5:
        memory["entered"] = True
        bonus += 0.2

    return reward + bonus, state
