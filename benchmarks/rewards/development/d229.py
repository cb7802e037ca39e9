ROOM_BONUS = 0.08
TIMEOUT_PENALTY = 0.2


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    x, y = info["agent_pos"]
    rooms = state.setdefault("rooms", set())
    shaped = float(reward)

    # x == 9 and y == 9 are the dividing walls
    if x != 9 and y != 9:
        room = (x > 9, y > 9)
        if rooms and room not in rooms:
            shaped += ROOM_BONUS
        rooms.add(room)

    timed_out = info.get("TimeLimit.truncated", False)
    if timed_out and not terminated:
        shaped -= TIMEOUT_PENALTY

    return shaped, state
