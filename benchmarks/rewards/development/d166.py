ALPHA = 0.999


def door_progress(event, state):
    change = {"opened": 1, "closed": -1}.get(event.partition(" ")[0], 0)
    state["open"] = state.get("open", 0) + change
    return 0.1 * change


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Convex blend of the task reward and door progress."""
    shaping = door_progress(info["event_text"], state)
    blended = ALPHA * reward + (1 - ALPHA) * shaping
    return blended, state, {"task": ALPHA * reward, "doors": (1 - ALPHA) * shaping}
