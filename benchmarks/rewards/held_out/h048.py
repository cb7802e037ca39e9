def quadrant(x, y):
    if x == 9 or y == 9:
        return None  # standing in a gap
    return x // 10, y // 10


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    rooms = state.setdefault("rooms", [])
    room = quadrant(*info["agent_pos"])
    bonus = 0.0

    if room is not None and room not in rooms:
        bonus += 0.05 if rooms else 0.0
        rooms.append(room)

    if "goal_seen" not in state and np.any(obs[..., 0] == 8):
        state["goal_seen"] = True
        bonus += 0.1

    return reward + bonus, state
