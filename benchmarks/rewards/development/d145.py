import numpy as np


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    shaped = reward
    cells = state.setdefault("cells", set())

    if info["agent_pos"] not in cells and len(cells) < 40:
        cells.add(info["agent_pos"])
        shaped += 0.005

    objects = obs[:, :, 1]
    if np.any(objects == 8) and not state.get("seen"):
        state["seen"] = True
        shaped += 0.2

    return shaped + 0.5 * terminated, state
