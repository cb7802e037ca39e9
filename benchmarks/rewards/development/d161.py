GAMMA = 0.98


def potential(info, state):
    """Minus an estimate of the work that is left."""
    left = 5.0
    if "key" in info["carrying"] or state.get("unlocked"):
        left -= 0.2
    if state.get("unlocked"):
        left -= 0.3
    return -left


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    if "unlocked" in info["event_text"]:
        state["unlocked"] = True
    now = potential(info, state)
    before = state.get("phi", now)
    state["phi"] = now
    return reward + GAMMA * now - before, state
