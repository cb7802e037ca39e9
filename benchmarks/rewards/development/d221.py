DOOR, CLOSED = 4, 1
TOGGLE = 5
STEP = ((1, 0), (0, 1), (-1, 0), (0, -1))


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """+0.1 for opening each of the five doors, identified by grid position."""
    done_doors = state.setdefault("doors", [])
    front = obs[3][5]

    opens_door = action == TOGGLE and front[0] == DOOR and front[2] == CLOSED
    if opens_door:
        dx, dy = STEP[info["agent_dir"]]
        where = (info["agent_pos"][0] + dx, info["agent_pos"][1] + dy)
        if where not in done_doors:
            done_doors.append(where)
            reward += 0.1

    return reward, state
