FRONTIER_BONUS = 0.025


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """The goal could be anywhere, so push the frontier outwards from the spawn."""
    here = np.array(info["agent_pos"])
    origin = state.setdefault("origin", here)
    radius = int(np.abs(here - origin).max())
    record = state.get("record", 2)  # the first couple of tiles are free

    if radius >= record:
        state["record"] = radius
        reward += FRONTIER_BONUS

    return reward, state
