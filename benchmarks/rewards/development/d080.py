def _holding(info, kind):
    item = info.get("carrying")
    return isinstance(item, str) and item.lower().endswith(kind)


def _said(info, *words):
    text = info.get("event_text") or ""
    return all(word in text for word in words)


SUBGOALS = (
    # name, prerequisite, test, value
    ("lift_ball", None, lambda i: _holding(i, "ball"), 0.1),
    ("park_ball", "lift_ball", lambda i: _said(i, "dropped", "ball"), 0.1),
    ("take_key", None, lambda i: _holding(i, "key"), 0.15),
    ("unlock", "take_key", lambda i: _said(i, "door", "unlocked"), 0.3),
    ("enter", "unlock", lambda i: i["agent_pos"][0] >= 6, 0.1),
    ("free_hands", "unlock", lambda i: _said(i, "dropped", "key"), 0.1),
)


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Walk the agent through the whole chain of subgoals."""
    done = state.setdefault("done", set())
    components = {"task": 2.0 * reward}

    for name, needs, test, value in SUBGOALS:
        if name in done or (needs is not None and needs not in done):
            continue
        try:
            achieved = test(info)
        except Exception:
            achieved = False
        if achieved:
            done.add(name)
            components[name] = value

    # Bumping into walls wastes time
    pos = info.get("agent_pos")
    if action == 2 and pos == state.get("pos") and obs[3, 5, 0] == 2:
        components["bump"] = -0.001
    state["pos"] = pos

    components["step"] = -0.0002
    if info.get("is_success", False):
        components["success"] = 1.0

    return sum(components.values()), state, components
