import copy

NEW_CELL = 0.004
BUMP = -0.003
DOOR = 0.06


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Encourage steady movement through the chain of rooms."""
    # Work on a copy so that a failure cannot corrupt the memory
    memory = copy.copy(state) if state else {}
    memory.setdefault("visited", frozenset())

    pos = tuple(info.get("agent_pos", (0, 0)))
    event = info.get("event_text", "")
    previous = memory.get("previous")

    movement = 0.0
    if previous is not None:
        if pos != previous and pos not in memory["visited"]:
            movement = NEW_CELL
        elif pos == previous and action == 2:
            movement = BUMP

    memory["previous"] = pos
    memory["visited"] = memory["visited"] | {pos}

    # Doors count for as long as they stay open
    doors = 0.0
    if event.startswith("opened door"):
        doors = DOOR
    elif event.startswith("closed door"):
        doors = -DOOR

    finish = 0.0
    if info.get("is_success", False):
        finish = 1.0

    total = reward + movement + doors + finish
    return total, state
