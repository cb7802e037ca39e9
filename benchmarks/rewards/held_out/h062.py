DEFAULTS = {"had_key": False, "unlocked": False, "released": False}


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    memory = {**DEFAULTS, **state}
    event = info["event_text"]
    bonus = 0.0

    if "key" in info["carrying"] and event.startswith("picked up"):
        memory["had_key"] = True

    # the key only counts once it has been put to use
    if memory["had_key"] and "unlocked" in event:
        memory["unlocked"] = True
        bonus += 0.3

    if memory["unlocked"] and not memory["released"] and event.startswith("dropped"):
        memory["released"] = True
        bonus += 0.15

    return reward + bonus, state
