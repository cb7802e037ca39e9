def plan():
    yield 0.12, lambda info: info["carrying"].endswith("key")
    yield 0.18, lambda info: "unlocked" in info["event_text"]
    yield 0.15, lambda info: info["carrying"] == "nothing"


SUBGOALS = list(plan())


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    index = state.get("index", 0)
    if index >= len(SUBGOALS):
        return reward, state

    value, reached = SUBGOALS[index]
    if reached(info):
        return reward + value, {**state, "index": index + 1}
    return reward, state
