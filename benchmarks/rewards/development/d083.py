import numpy as np

FORWARD = [(1, 0), (0, 1), (-1, 0), (0, -1)]
GRID = 19
PER_CELL = 0.001


def world_cells(obs, pos, direction):
    """Yield the world coordinates of every cell that the agent can see."""
    fx, fy = FORWARD[direction % 4]
    rx, ry = -fy, fx
    for column, row in zip(*np.nonzero(obs[:, :, 0])):
        ahead, right = 6 - row, column - 3
        x = pos[0] + fx * ahead + rx * right
        y = pos[1] + fy * ahead + ry * right
        if 0 <= x < GRID and 0 <= y < GRID:
            yield x, y


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Reward map coverage: the goal is found by looking everywhere."""
    known = state.get("known")
    if known is None:
        known = state["known"] = np.zeros((GRID, GRID), dtype=bool)

    pos = info.get("agent_pos")
    direction = info.get("agent_dir")
    if obs is None or pos is None or direction is None:
        return reward, state

    before = int(known.sum())
    for x, y in world_cells(obs, pos, direction):
        known[x, y] = True
    coverage = PER_CELL * (int(known.sum()) - before)

    # Only turning and walking do anything in this task
    useless = -0.003 if action not in (0, 1, 2) else 0.0

    finish = 3.0 * reward + (0.5 if terminated else 0.0)

    components = {"coverage": coverage, "useless": useless, "finish": finish}
    return coverage + useless + finish, state, components
