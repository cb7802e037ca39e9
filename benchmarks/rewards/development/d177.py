DOOR, LOCKED = 4, 2


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    has_key = info["carrying"].endswith("key")
    lined_up = has_key and obs[3, 5, 0] == DOOR and obs[3, 5, 2] == LOCKED
    shaped = reward

    if has_key and not state.get("key"):
        state["key"] = True
        shaped += 0.15

    # pay on the rising edge, not for standing there
    if lined_up and not state.get("lined_up"):
        shaped += 0.1
    state["lined_up"] = bool(lined_up)

    if "unlocked" in info["event_text"]:
        shaped += 0.25
    return shaped, state
