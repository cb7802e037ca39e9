def inventory_value(carrying):
    match carrying.split():
        case [_, "key"]:
            return 0.1
        case [_, "ball"]:
            return 0.04
        case _:
            return 0.0


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    state["open"] = state.get("open") or "unlocked" in info["event_text"]
    # once the door is unlocked it no longer matters what is in hand
    value = 0.35 if state["open"] else inventory_value(info["carrying"])
    change = value - state.get("value", 0.0)
    state["value"] = value
    return reward + change, state
