TASK_SCALE = 20.0
KEY_BONUS = 2.0
DOOR_BONUS = 3.0
TICK = 0.01


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    parts = {"task": TASK_SCALE * reward, "time": -TICK, "key": 0.0, "door": 0.0}

    if info["carrying"].endswith(" key") and not state.get("key"):
        state["key"] = True
        parts["key"] = KEY_BONUS
    if ", unlocked" in info["event_text"]:
        parts["door"] = DOOR_BONUS

    return sum(parts.values()), state, parts
