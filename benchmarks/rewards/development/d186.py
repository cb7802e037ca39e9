from contextlib import suppress

STEP = {0: (1, 0), 1: (0, 1), 2: (-1, 0), 3: (0, -1)}


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    opened = state.setdefault("opened", set())
    bonus = 0.0

    if info["event_text"].startswith("opened door"):
        with suppress(AttributeError, KeyError):
            x, y = info["agent_pos"].tolist()
            dx, dy = STEP[info["agent_dir"]]
            if (x + dx, y + dy) not in opened:
                opened.add((x + dx, y + dy))
                bonus = 0.08

    return reward + bonus - 0.0005, state
