BOX_OPENED = "opened box (gray)"  # both key boxes have this colour


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event = info["event_text"]
    keys = state.setdefault("keys", set())

    box = 0.07 if event == BOX_OPENED else 0.0

    key = 0.0
    if info["carrying"].endswith(" key") and info["carrying"] not in keys:
        keys.add(info["carrying"])
        key = 0.07

    door = 0.12 if event.endswith(", unlocked)") else 0.0

    return reward + box + key + door, state, {"box": box, "key": key, "door": door}
