RULES = [
    # prefix, suffix, value, times
    ("opened box", "", 0.05, 2),
    ("picked up", "key", 0.05, 2),
    ("opened door", "unlocked)", 0.15, 2),
]


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    used = state.setdefault("used", [0] * len(RULES))
    event = info["event_text"]
    shaping = -0.0001

    for i, (prefix, suffix, value, times) in enumerate(RULES):
        if event.startswith(prefix) and event.endswith(suffix) and used[i] < times:
            used[i] += 1
            shaping += value

    return reward + float(np.clip(shaping, -0.2, 0.2)), state
