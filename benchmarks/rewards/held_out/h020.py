ADVANCE = 0.3
AHEAD = {0: (1, 0), 1: (0, 1), 2: (-1, 0), 3: (0, -1)}


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    doors = state.setdefault("doors", set())
    shaped = reward

    if info["event_text"].startswith("opened door"):
        (x, y), (dx, dy) = info["agent_pos"], AHEAD[info["agent_dir"]]
        door = (x + dx, y + dy)
        if door not in doors:
            doors.add(door)
            shaped += ADVANCE

    # Door bonuses are advances on the real reward. Settle them at the end so
    # that a solved episode is worth exactly what the task says.
    if terminated:
        shaped -= ADVANCE * len(doors)

    return shaped, state
