import numpy as np

GRID = 20
NEW_CELL = 0.004


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    if not state:
        state["map"] = np.zeros((GRID, GRID), dtype=bool)

    x, y = info["agent_pos"]
    fresh = not state["map"][x, y]
    state["map"][x, y] = True

    # the rooms are small, so covering new floor leads to the next door
    explore = NEW_CELL if fresh else 0.0
    return reward + explore, state, {"task": reward, "explore": explore}
