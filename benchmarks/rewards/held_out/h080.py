import numpy as np

FORWARD = [(1, 0), (0, 1), (-1, 0), (0, -1)]
GAIN = 0.02


def locate_goal(obs, pos, direction):
    cols, rows = np.nonzero(obs[:, :, 0] == 8)
    if cols.size == 0:
        return None
    ahead, right = 6 - int(rows[0]), int(cols[0]) - 3
    fx, fy = FORWARD[direction]
    return pos[0] + ahead * fx - right * fy, pos[1] + ahead * fy + right * fx


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    pos = info["agent_pos"]
    if state.get("goal") is None:
        state["goal"] = locate_goal(obs, pos, info["agent_dir"])
    if state["goal"] is None:
        return reward, state

    gx, gy = state["goal"]
    distance = abs(gx - pos[0]) + abs(gy - pos[1])
    shaping = GAIN * (state.get("distance", distance) - distance)
    state["distance"] = distance
    return reward + shaping, state
