RELEASE = 0.4


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Milestone credit is released gradually, for smoother value targets."""
    trace = state.get("trace", 0.0)

    if info["carrying"] != "nothing" and not state.get("key"):
        state["key"] = True
        trace += 0.15
    if "unlocked" in info["event_text"]:
        trace += 0.2

    paid = trace if terminated else RELEASE * trace
    state["trace"] = trace - paid

    return reward + paid, state
