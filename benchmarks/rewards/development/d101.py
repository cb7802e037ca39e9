DOOR_PERCENT = 10
DOOR_WEIGHT = DOOR_PERCENT / 100


def as_fraction(percent):
    return percent / 100.0


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    doors = state.setdefault("doors", set())
    bonus = 0.0

    if info["event_text"].startswith("opened door"):
        where = (info["agent_pos"], info["agent_dir"])
        if where not in doors:
            doors.add(where)
            bonus = as_fraction(DOOR_WEIGHT)

    return reward + 0.01 * bonus, state
