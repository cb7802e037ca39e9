BOX_COLOUR = "gray"


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event = info["event_text"]
    keys = state.setdefault("keys", set())
    parts = {"task": reward, "box": 0.0, "key": 0.0, "door": 0.0}

    if event == f"opened box ({BOX_COLOUR})":
        parts["box"] = 0.08
    if info["carrying"].endswith("key") and info["carrying"] not in keys:
        keys.add(info["carrying"])
        parts["key"] = 0.06
    if "unlocked" in event:
        parts["door"] = 0.12

    return sum(parts.values()), state, parts
