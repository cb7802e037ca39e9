import numpy as np

GOAL = 8
EPS = 1e-5


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    cells = state.setdefault("cells", set())
    shaping = 0.0

    if info["agent_pos"] not in cells:
        cells.add(info["agent_pos"])
        shaping += 0.004

    if not state.get("spotted") and (obs[:, :, 0] == GOAL).any():
        state["spotted"] = True
        shaping += 0.2

    # keep the shaping term inside a trust region
    shaping = float(np.clip(shaping, -EPS, EPS))
    return reward + shaping, state
