import numpy as np

BOX = 7
PROXIMITY_WEIGHT = 0.1


def box_distance(obs):
    """Distance to the box in the agent's view, or None when it is hidden."""
    if obs is None:
        return None
    found = np.argwhere(np.asarray(obs)[:, :, 0] == BOX)
    if found.size == 0:
        return None
    return float(np.abs(found[0] - np.array([3, 6])).sum())


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    flags = state.setdefault("flags", {"key": False, "door": False})
    event = info.get("event_text", "")

    parts = {"task": reward, "milestone": 0.0, "proximity": 0.0, "time": -0.0003}

    if not flags["key"] and "key" in info.get("carrying", ""):
        flags["key"] = True
        parts["milestone"] += 0.15

    if not flags["door"] and "unlocked" in event:
        flags["door"] = True
        parts["milestone"] += 0.25

    # In the second room, draw the agent towards the box
    if flags["door"]:
        dist = box_distance(obs)
        if dist is not None:
            parts["proximity"] = PROXIMITY_WEIGHT / (1.0 + dist)

    if info.get("is_success"):
        parts["milestone"] += 0.2

    return float(sum(parts.values())), state, parts
