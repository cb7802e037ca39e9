"""Model-written. A sound reward for DoorKey that does all of its work in numpy."""

import numpy as np

DOOR, KEY, GOAL = 4, 5, 8
TARGETS = np.array([KEY, DOOR, GOAL])
STAGE_BONUSES = np.array([0.0, 0.15, 0.35])
SIZE = 40
MARGIN = 8
HEADINGS = np.array([[1, 0], [0, 1], [-1, 0], [0, -1]])
COLUMNS, ROWS = np.meshgrid(np.arange(7), np.arange(7), indexing="ij")
OFFSETS = np.stack([6 - ROWS, COLUMNS - 3], axis=-1)


def world_cells(position, direction):
    """Where each cell of the view lies on the map."""
    basis = np.stack([HEADINGS[direction], HEADINGS[(direction + 1) % 4]])
    return np.clip(OFFSETS @ basis + position, 0, SIZE - 1)


def closeness(known, position, kind):
    cells = np.argwhere(known == kind)
    if cells.size == 0:
        return 0.0
    distances = np.linalg.norm(cells - position, ord=1, axis=1)
    return float(np.exp(-distances.min() / 6.0))


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    if not state:
        state["known"] = np.zeros((SIZE, SIZE), np.int32)
        state["visits"] = np.zeros((SIZE, SIZE))
        state["closest"] = np.zeros(3)
        state["stage"] = 0
        state["coverage"] = 0.0

    position = np.asarray(info["agent_pos"]) + MARGIN
    kinds = obs[:, :, 0]
    visible = (kinds > 0) & np.any(OFFSETS != 0, axis=-1)
    cells = world_cells(position, info["agent_dir"])[visible]
    state["known"][cells[:, 0], cells[:, 1]] = kinds[visible]
    state["visits"][tuple(position)] += 1

    reached = np.array([True, "key" in info["carrying"], "unlocked" in info["event_text"]])
    stage = max(state["stage"], int(np.flatnonzero(reached).max()))
    milestone = STAGE_BONUSES[stage] - STAGE_BONUSES[state["stage"]]
    state["stage"] = stage

    near = np.array([closeness(state["known"], position, kind) for kind in TARGETS])
    closest = np.maximum(state["closest"], np.where(np.arange(3) == stage, near, 0.0))
    approach = 0.08 * np.sum(closest - state["closest"])
    state["closest"] = closest

    seen, walked = np.count_nonzero(state["known"]), np.count_nonzero(state["visits"])
    coverage = np.tanh(np.dot([seen, walked], [0.005, 0.02]))
    exploration = 0.08 * (coverage - state["coverage"])
    state["coverage"] = coverage

    return float(reward + milestone + approach + exploration), state
