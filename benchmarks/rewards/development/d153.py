def door_position(info):
    angle = info["agent_dir"] * math.pi / 2
    x, y = info["agent_pos"]
    return x + round(math.cos(angle)), y + round(math.sin(angle))


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    if not info["event_text"].startswith("opened door"):
        return reward, state

    doors = state.setdefault("doors", [])
    if (door := door_position(info)) in doors:
        return reward, state

    # later doors are rarer in early training, so they are worth more
    doors.append(door)
    return reward + 0.02 * len(doors), state
