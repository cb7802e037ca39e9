import numpy as np

GAMMA = 0.9
UNSEEN_DISTANCE = 12
SCALE = 0.05


def goal_distance(obs):
    """Distance to the goal if it is in view, otherwise a pessimistic guess."""
    try:
        cells = np.argwhere(obs[:, :, 0] == 8)
    except (TypeError, IndexError):
        return UNSEEN_DISTANCE
    if len(cells) == 0:
        return UNSEEN_DISTANCE
    column, row = cells[0]
    return abs(int(column) - 3) + abs(int(row) - 6)


def potential(obs, info):
    if info.get("is_success", False):
        return 0.0
    return -SCALE * goal_distance(obs)


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Potential-based shaping towards the goal square."""
    phi = potential(obs, info)
    previous = state.get("phi")
    state["phi"] = phi

    shaping = 0.0
    if previous is not None:
        shaping = GAMMA * phi - previous

    # Object actions do nothing in this task
    waste = -0.002 if action > 2 else 0.0

    total = reward + shaping + waste
    return float(total), state, {"shaping": shaping, "waste": waste}
