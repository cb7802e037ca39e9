import numpy as np

DOOR, KEY, BALL = 4, 5, 6
BLUE = 2
LOCKED = 2


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Perception-based shaping for the obstructed maze."""
    view = np.asarray(obs)
    if view.shape != (7, 7, 3):
        return reward, state

    matched = state.setdefault("matched", set())
    event = info.get("event_text", "")
    terms = []

    held, ahead = view[3, 6], view[3, 5]

    # Standing at a locked door with the right key
    if held[0] == KEY and ahead[0] == DOOR and ahead[2] == LOCKED:
        if held[1] == ahead[1] and int(held[1]) not in matched:
            matched.add(int(held[1]))
            terms.append(0.08)

    # Irreversible progress
    if any(s in event for s in ("opened box", "box opened", "broke box")):
        terms.append(0.06)
    if any(s in event for s in ("unlocked", "used key")):
        terms.append(0.12)

    # Closing in on the blue ball
    mask = (view[:, :, 0] == BALL) & (view[:, :, 1] == BLUE)
    if mask.any():
        column, row = np.unravel_index(mask.argmax(), mask.shape)
        closeness = 1.0 / (1.0 + abs(column - 3) + abs(row - 6))
        terms.append(0.3 * max(0.0, closeness - state.get("closeness", 0.0)))
        state["closeness"] = max(closeness, state.get("closeness", 0.0))

    if info.get("is_success") is True:
        terms.append(1.0)

    return float(reward + sum(terms)), state
