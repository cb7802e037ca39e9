LADDER = [0.04, 0.06, 0.08, 0.1]
AHEAD = [(1, 0), (0, 1), (-1, 0), (0, -1)]


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    doors = state.setdefault("doors", set())
    shaped = reward

    if info["event_text"].startswith("opened door"):
        door = tuple(p + d for p, d in zip(info["agent_pos"], AHEAD[info["agent_dir"]]))
        if door not in doors:
            # deeper rooms are worth more
            shaped += LADDER[len(doors)]
            doors.add(door)

    return shaped, state
