MID = 9


def room_of(x, y):
    if MID in (x, y):
        return None  # in a gap
    return (x > MID, y > MID)


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    rooms = state.setdefault("rooms", [])
    room = room_of(*info["agent_pos"])
    shaped = reward - 0.0005

    if room is not None and room not in rooms:
        if rooms:
            shaped += 0.05
        rooms.append(room)

    return shaped, state
