import math

LIMIT = 0.2
HALF_WAY = 20.0


def coverage_value(n):
    return LIMIT * (1.0 - math.exp(-n * math.log(2) / HALF_WAY))


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    cells = state.setdefault("cells", set())
    before = coverage_value(len(cells))
    cells.add(tuple(info["agent_pos"]))
    explore = coverage_value(len(cells)) - before

    if "lava" in info["event_text"]:  # for the variants that have hazards
        explore -= 0.5

    return reward + explore, state, {"task": reward, "explore": explore}
