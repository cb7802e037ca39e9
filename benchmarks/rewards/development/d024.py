STEP_COST = 0.004


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    parts = {"task": reward, "time": -STEP_COST, "lava": 0.0, "crossed": 0.0}

    if info["event_text"] == "stepped in lava":
        steps_left = info["max_steps"] - info["step_count"]
        parts["lava"] = -(0.3 + STEP_COST * steps_left)
    elif info["agent_pos"][0] == 3 and "crossed" not in state:
        state["crossed"] = True
        parts["crossed"] = 0.2

    return sum(parts.values()), state, parts
