import numpy as np

DOOR, KEY, GOAL = 4, 5, 8
AGENT_CELL = (3, 6)


def nearest(obs, kind):
    """Manhattan distance to the closest visible object of a type, or None."""
    grid = np.asarray(obs)
    if grid.ndim != 3 or grid.shape[2] != 3:
        return None
    cells = np.argwhere(grid[:, :, 0] == kind)
    if cells.size == 0:
        return None
    return int(np.abs(cells - np.array(AGENT_CELL)).sum(axis=1).min())


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    state.setdefault("phase", 0)
    state.setdefault("best", {})
    event = info.get("event_text") or ""

    components = {"task": reward, "milestone": 0.0, "approach": 0.0, "time": -0.0002}

    # Phase transitions
    if state["phase"] == 0 and "key" in info.get("carrying", "nothing"):
        state["phase"] = 1
        components["milestone"] = 0.2
    elif state["phase"] == 1 and "unlock" in event:
        state["phase"] = 2
        components["milestone"] = 0.3

    # Move towards whatever matters in this phase
    target = (KEY, DOOR, GOAL)[state["phase"]]
    dist = nearest(obs, target)
    if dist is not None:
        best = state["best"].get(target)
        if best is None:
            components["approach"] = 0.02
            state["best"][target] = dist
        else:
            components["approach"] = 0.01 * max(0, best - dist)
            state["best"][target] = min(best, dist)

    if terminated and reward > 0:
        components["milestone"] += 0.5

    return float(sum(components.values())), state, components
