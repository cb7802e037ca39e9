import numpy as np

MAX_OBJECT_ID = 10
GOAL_ID = 8


def goal_range(obs):
    """Manhattan distance to the goal within the view, or None."""
    hits = np.argwhere(np.isclose(obs[:, :, 0], GOAL_ID / MAX_OBJECT_ID, atol=0.02))
    if len(hits) == 0:
        return None
    col, row = hits[0]
    return int(abs(col - 3) + (6 - row))


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    d = goal_range(obs)
    best = state.get("best", 10)
    if d is not None and d < best:
        reward += 0.04 * (best - d)
        state["best"] = d
    return reward, state
