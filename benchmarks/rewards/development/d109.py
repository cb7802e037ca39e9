import numpy as np

GOAL = (6, 6)


def read_position(info):
    """Return the agent's position, or None when it is unavailable."""
    pos = info.get("agent_pos")
    if not isinstance(pos, (list, np.ndarray)):
        return None
    return int(pos[0]), int(pos[1])


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    state.setdefault("visited", set())
    state.setdefault("has_key", False)
    state.setdefault("door_open", False)

    event = info.get("event_text", "")
    shaped = float(reward)

    # Milestones
    if "picked up" in event and not state["has_key"]:
        state["has_key"] = True
        shaped += 0.2
    if "opened door" in event and not state["door_open"]:
        state["door_open"] = True
        shaped += 0.3

    pos = read_position(info)
    if pos is not None:
        # Exploration
        if pos not in state["visited"]:
            state["visited"].add(pos)
            shaped += 0.005

        # Approach the goal once the way is clear
        if state["door_open"]:
            dist = abs(pos[0] - GOAL[0]) + abs(pos[1] - GOAL[1])
            shaped += 0.02 * (state.get("dist", dist) - dist)
            state["dist"] = dist

    if info.get("is_success"):
        shaped += 0.5

    return shaped, state
