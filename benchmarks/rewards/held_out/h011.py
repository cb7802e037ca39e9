def solved(info):
    # navigation tasks report an event; pickup tasks only set the flag
    return info["event_text"] == "reached goal" or bool(info.get("is_success"))


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    state.setdefault("trail", []).append(info["agent_pos"])
    bonus = 0.0

    if "key" in info["carrying"] and "t_key" not in state:
        state["t_key"] = info["step_count"]
        bonus += 0.15
    if "unlocked" in info["event_text"]:
        state["t_door"] = info["step_count"]
        bonus += 0.2
    if solved(info):
        bonus += 0.3

    return reward + bonus, state
