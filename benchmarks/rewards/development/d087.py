import numpy as np

KEY, DOOR = 5, 4


def distance_to(obs, kind):
    try:
        image = obs["image"]
        cells = np.argwhere(image[:, :, 0] == kind)
        if len(cells) == 0:
            return None
        return int(np.abs(cells - (3, 6)).sum(axis=1).min())
    except Exception:
        return None


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Head for the key, then for the door."""
    if not state:
        state.update(key=False, door=False, best={})

    event = info.get("event_text") or ""
    shaped = reward

    if not state["key"] and "key" in info.get("carrying", ""):
        state["key"] = True
        shaped += 0.2
    if not state["door"] and "unlocked" in event:
        state["door"] = True
        shaped += 0.3

    # Dense guidance towards the current target
    if not state["door"]:
        target = DOOR if state["key"] else KEY
        dist = distance_to(obs, target)
        if dist is not None:
            best = state["best"].get(target, dist)
            shaped += 0.02 * max(0, best - dist)
            state["best"][target] = min(best, dist)

    shaped -= 0.0001
    return shaped, state
