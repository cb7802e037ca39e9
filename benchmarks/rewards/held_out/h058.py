RUBRIC = {
    "key": 0.6,
    "door": 0.9,
}


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Outcome-only grading: nothing is paid until the episode is over."""
    reached = state.setdefault("reached", set())
    if info["carrying"] != "nothing":
        reached.add("key")
    if "opened door" in info["event_text"]:
        reached.add("door")

    if terminated:
        return reward, state

    if truncated:
        # partial credit, to tell near misses from hopeless runs
        return sum(RUBRIC[name] for name in reached), state

    return 0.0, state
