TOTAL_DOORS = 5
OFFSETS = [(1, 0), (0, 1), (-1, 0), (0, -1)]


def door_cell(info):
    x, y = info["agent_pos"]
    dx, dy = OFFSETS[info["agent_dir"]]
    return x + dx, y + dy


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """
    MultiRoom shaping.

    Doors are identified by position, so that toggling the same door
    again cannot be exploited.
    """
    if "opened" not in state:
        state["opened"] = set()

    event = info.get("event_text", "")
    step = info.get("step_count", 0)
    limit = info.get("max_steps", 120)

    shaped = reward

    if "opened door" in event:
        cell = door_cell(info)
        if cell not in state["opened"]:
            state["opened"].add(cell)
            shaped += 0.05

    # Overall completion of the level
    completion = min(1.0, len(state["opened"]) / TOTAL_DOORS)
    shaped += 0.08 * completion

    # Hurry up near the end
    if step > 0.9 * limit:
        shaped -= 0.005

    return shaped, state
