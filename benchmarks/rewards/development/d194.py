STAGES = [
    ("opened door", 0.1),
    ("picked up", 0.15),
    ("opened door", 0.25),
    ("dropped", 0.1),
]


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    index = state.get("index", 0)
    expected, value = STAGES[index]

    if info["event_text"].startswith(expected):
        state["index"] = (index + 1) % len(STAGES)
        return reward + value, state
    return reward, state
