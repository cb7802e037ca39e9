MID = 9  # the dividing walls of the 19x19 grid
NEW_ROOM = 0.15
STEP = 0.001


def room_of(pos):
    x, y = pos
    return (x > MID) + 2 * (y > MID)


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    room = room_of(info["agent_pos"])
    entered_new_room = room != state.get("room", room)
    state["room"] = room

    components = {
        "task": reward,
        "explore": NEW_ROOM if entered_new_room else 0.0,
        "time": -STEP,
    }
    return sum(components.values()), state, components
