TIERS = {
    "start": 0.0,
    "has_key": 0.02,
    "door_open": 0.05,
}


def stage_of(state):
    if state.get("door_open"):
        return "door_open"
    if state.get("has_key"):
        return "has_key"
    return "start"


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Curriculum-style reward with one tier for each stage."""
    event = (info.get("event_text") or "").lower()
    pos = info.get("agent_pos")

    # Update the stage
    if "picked up" in event or "got key" in event:
        state["has_key"] = True
    if "opened door" in event or "door opened" in event:
        state["door_open"] = True

    stage_bonus = TIERS.get(stage_of(state), 0.0)

    # Penalties for wasted moves
    penalty = 0.0
    if action == 2 and pos is not None and pos == state.get("pos"):
        penalty += 0.001
    if action == 6:
        penalty += 0.001
    state["pos"] = pos

    shaped = reward + stage_bonus - penalty
    if info.get("is_success"):
        shaped += 0.3

    return max(-1.0, min(2.0, shaped)), state
