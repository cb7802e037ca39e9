GAMMA = 0.95


def potential(info, state):
    if "unlocked" in info["event_text"]:
        state["unlocked"] = True
    if state.get("unlocked"):
        return 0.7
    return 0.3 if "key" in info["carrying"] else 0.0


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Potential-based shaping (Ng et al., 1999) over the DoorKey subgoals."""
    previous = state.get("phi", 0.0)
    phi = potential(info, state)
    state["phi"] = phi

    shaping = phi - GAMMA * previous
    return reward + shaping, state
