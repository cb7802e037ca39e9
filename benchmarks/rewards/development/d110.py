HAZARD_PHRASES = ("fell in lava", "stepped on lava", "hit lava", "died")
GOAL = (3, 3)


def is_hazard(event):
    return any(phrase in event for phrase in HAZARD_PHRASES)


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Reward safe progress across the lava strip."""
    if state is None:
        state = {}

    event = info.get("event_text", "")
    if not isinstance(event, str):
        event = ""
    event = event.lower()

    pos = info.get("agent_pos", (1, 1))
    components = {
        "task": float(reward),
        "progress": 0.0,
        "hazard": 0.0,
        "success": 0.0,
    }

    # Progress, counted only while the agent is still alive
    dist = abs(GOAL[0] - pos[0]) + abs(GOAL[1] - pos[1])
    best = state.get("best", 4)
    if dist < best and not terminated:
        components["progress"] = 0.06 * (best - dist)
        state["best"] = dist

    # Strongly discourage touching lava
    if is_hazard(event):
        components["hazard"] = -0.5

    if info.get("is_success", False):
        components["success"] = 0.5

    return sum(components.values()), state, components
