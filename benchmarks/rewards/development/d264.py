MID = 9
NEW_ROOM = 0.2


def room_of(pos):
    """0-3, or None while standing in a gap."""
    x, y = pos
    if MID in (x, y):
        return None
    return int(x > MID) + 2 * int(y > MID)


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    room = room_of(info["agent_pos"])
    if room is None:
        # hovering in a gap isn't a transition
        return reward, state

    last = state.get("room", room)
    state["room"] = room
    if room != last:
        reward += NEW_ROOM
    return reward, state
