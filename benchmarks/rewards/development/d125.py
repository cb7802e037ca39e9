WORTH = {"nothing": 0.0, "ball": 0.05, "key": 0.15, "box": 0.3}


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    if "unlocked" in info["event_text"]:
        state["door"] = True

    kind = info["carrying"].rsplit(" ", 1)[-1]
    if state.get("door"):
        # with the door open, the hands must be emptied for the box
        value = 0.5 + (0.1 if kind in ("nothing", "box") else 0.0)
    else:
        value = WORTH[kind]

    reward += value
    reward -= state.get("value", 0.0)
    state["value"] = value
    return reward, state
