import numpy as np

KEY = 5


def key_distance(obs):
    """Distance to the nearest visible key, or None."""
    if not isinstance(obs, np.ndarray):
        return None
    cells = np.argwhere(obs[:, :, 0] == KEY)
    if len(cells) == 0:
        return None
    return min(abs(int(c) - 3) + abs(int(r) - 6) for c, r in cells)


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Draw the agent to the key, then reward the milestones."""
    state.setdefault("closest", 0.0)
    state.setdefault("key", False)

    event = info.get("event_text", "")
    shaped = float(reward)

    # Approach, paid only for improvements
    dist = key_distance(obs)
    if dist is not None and not state["key"]:
        closeness = 1.0 / dist
        if closeness > state["closest"]:
            shaped += 0.1 * (closeness - state["closest"])
            state["closest"] = closeness

    # Milestones
    if "picked up" in event and not state["key"]:
        state["key"] = True
        shaped += 0.2
    if "unlocked" in event:
        shaped += 0.3

    shaped -= 0.0002
    return shaped, state
