STEP_PENALTY = 0.25
LAVA_PENALTY = 0.1
CROSSING_BONUS = 0.05


def describe(info):
    """Classify the step as 'lava', 'goal' or 'running'."""
    event = str(info.get("event_text", "")).lower()
    if "lava" in event:
        return "lava"
    if info.get("is_success") or "goal" in event:
        return "goal"
    return "running"


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """The level is tiny, so efficiency is emphasised."""
    outcome = describe(info)
    pos = info.get("agent_pos") or (1, 1)

    components = {
        "task": float(reward),
        "time": 0.0,
        "lava": 0.0,
        "crossing": 0.0,
    }

    if outcome == "lava":
        components["lava"] = -LAVA_PENALTY
    elif outcome == "running":
        components["time"] = -STEP_PENALTY

    # Getting past the strip
    if pos[0] >= 3 and not state.get("crossed", False):
        state["crossed"] = True
        components["crossing"] = CROSSING_BONUS

    total = 0.0
    for value in components.values():
        total += value
    return total, state, components
