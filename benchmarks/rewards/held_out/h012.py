FIRST_VISIT = 0.005
BUMP = -0.001


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    pos = info["agent_pos"]
    previous = state.get("pos")
    state["pos"] = pos
    visited = state.setdefault("visited", set())

    # coverage: the goal can be in any room
    if pos not in visited:
        visited.add(pos)
        return FIRST_VISIT, state

    # walked into a wall
    if action == 2 and pos == previous:
        return reward + BUMP, state

    return reward, state
