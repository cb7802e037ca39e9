import math


def coverage_value(tiles):
    return 0.2 * math.tanh(tiles / 40)


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Exploration bonus with diminishing returns."""
    tiles = state.setdefault("tiles", set())
    before = coverage_value(len(tiles))
    tiles.add(tuple(info["agent_pos"]))
    explore = coverage_value(len(tiles)) - before
    return reward + explore, state, {"task": reward, "explore": explore}
