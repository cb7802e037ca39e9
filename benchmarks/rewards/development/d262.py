PARTIAL_CREDIT = 3.0
GOOD_COVERAGE = 25  # tiles


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Most early episodes time out with zero return. Grade those by effort."""
    state.setdefault("tiles", set()).add(info["agent_pos"])

    if terminated:
        return reward, state

    if truncated:
        effort = min(1.0, len(state["tiles"]) / GOOD_COVERAGE)
        return reward + PARTIAL_CREDIT * effort, state

    return reward, state
