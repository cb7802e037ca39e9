WALL = 9
ROOM_BONUS = 0.2
CELL_BONUS = 0.002


def room_index(pos):
    """Number the four rooms; None inside a gap between two of them."""
    x, y = pos
    if x == WALL or y == WALL:
        return None
    return (1 if x > WALL else 0) + (2 if y > WALL else 0)


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """The goal may be anywhere, so searching other rooms is encouraged."""
    pos = info.get("agent_pos")
    if pos is None or len(pos) != 2:
        return reward, state

    cells = state.setdefault("cells", set())
    shaped = float(reward)

    # Entering another room
    room = room_index(pos)
    if room is not None:
        if state.get("room", room) != room:
            shaped += ROOM_BONUS
        state["room"] = room

    # Covering new ground
    if pos not in cells:
        cells.add(pos)
        shaped += CELL_BONUS

    # Pick up, drop, toggle and done are useless here
    if action in (3, 4, 5, 6):
        shaped -= 0.002

    if terminated:
        shaped += 0.3

    return shaped, state
