import numpy as np

SIDE = 22
FIRST_VISIT = 0.008


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """First-visit bonus; the rooms form a chain, so new ground is progress."""
    if "visits" not in state:
        state["visits"] = np.zeros((SIDE, SIDE), dtype=np.int32)

    x, y = info["agent_pos"]
    state["visits"][x, y] += 1
    fresh = state["visits"][x, y] == 1

    return reward + (FIRST_VISIT if fresh else 0.0), state
