FORWARD = ((1, 0), (0, 1), (-1, 0), (0, -1))
KEY, DOOR = 5, 4
GOAL = (6, 6)
STEP_VALUE = 0.01


def locate(obs, info, kind):
    """World position of the first visible cell of this kind."""
    fx, fy = FORWARD[info["agent_dir"]]
    x, y = info["agent_pos"]
    for column, row in np.argwhere(obs[:, :, 0] == kind):
        ahead, side = 6 - int(row), int(column) - 3
        if ahead or side:
            return x + fx * ahead - fy * side, y + fy * ahead + fx * side
    return None


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    phase = state.get("phase", 0)
    bonus = 0.0

    if phase == 0 and "key" in info["carrying"]:
        phase, bonus = 1, 0.15
    elif phase == 1 and "unlocked" in info["event_text"]:
        phase, bonus = 2, 0.25
    if bonus:
        state.pop("target", None)
        state.pop("distance", None)
    state["phase"] = phase

    if state.get("target") is None:
        state["target"] = GOAL if phase == 2 else locate(obs, info, (KEY, DOOR)[phase])

    if state["target"] is not None:
        distance = sum(abs(a - b) for a, b in zip(state["target"], info["agent_pos"]))
        bonus += STEP_VALUE * (state.get("distance", distance) - distance)
        state["distance"] = distance

    return reward + bonus, state
