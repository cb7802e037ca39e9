SUCCESS = 10.0
KEY = 1.0
DOOR = 2.0


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    if info["is_success"]:
        return SUCCESS * (1.0 - 0.9 * info["step_count"] / info["max_steps"]), state

    words = info["event_text"].split()
    if words[:2] == ["picked", "up"] and "key" not in state:
        state["key"] = words[2]
        return KEY, state
    if words[-1:] == ["unlocked)"]:
        return DOOR, state
    return -0.001, state
