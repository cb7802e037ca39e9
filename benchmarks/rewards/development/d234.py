HEADINGS = [(0, -1), (1, 0), (0, 1), (-1, 0)]  # clockwise
DOORWAY_BONUS = 0.1


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Opening a door is only useful if the agent then walks through it."""
    pending = state.setdefault("pending", set())
    crossed = state.setdefault("crossed", set())
    x, y = info["agent_pos"]

    if info["event_text"].startswith("opened door"):
        dx, dy = HEADINGS[info["agent_dir"]]
        pending.add((x + dx, y + dy))

    if (x, y) in pending and (x, y) not in crossed and len(crossed) < 5:
        crossed.add((x, y))
        reward += DOORWAY_BONUS

    return reward, state
