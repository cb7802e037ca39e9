MILESTONES = (
    ("door", "opened door", 0.1),
    ("key", "key", 0.2),
    ("unlock", "unlocked", 0.3),
)
SHAPING_TERMS = ("milestone", "handling", "bump")


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Modular reward with named components for logging."""
    reached = state.setdefault("reached", set())
    event = info.get("event_text", "") or ""
    pos = info.get("agent_pos")

    components = {
        "task": float(reward),
        "milestone": 0.0,
        "handling": 0.0,
        "bump": 0.0,
    }

    for name, phrase, value in MILESTONES:
        if phrase in event and name not in reached:
            reached.add(name)
            components["milestone"] += value

    # A tiny cost on object actions, against button mashing
    if action in (3, 4, 5):
        components["handling"] = -0.001

    # Walking into walls
    if action == 2 and pos == state.get("pos"):
        components["bump"] = -0.001
    state["pos"] = pos

    total = 0.0
    for name in SHAPING_TERMS:
        total += components.get(name, 0.0)

    return total, state, components
