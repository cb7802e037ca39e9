def door_cell(info):
    angle = info["agent_dir"] * math.pi / 2
    x, y = info["agent_pos"]
    return x + round(math.cos(angle)), y + round(math.sin(angle))


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Later doors are rarer in training, so they are worth more."""
    doors = state.setdefault("doors", set())

    if info["event_text"][:6] == "opened":
        cell = door_cell(info)
        if cell not in doors:
            doors.add(cell)
            reward += 0.03 * len(doors)

    return reward, state
