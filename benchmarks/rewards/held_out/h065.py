_paid = set()

MILESTONES = [
    ("key", 0.15, lambda e: e.startswith("picked up") and e.endswith("key")),
    ("door", 0.25, lambda e: e.startswith("opened door")),
]


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    if info["step_count"] == 1:
        _paid.clear()

    bonus = 0.0
    for name, value, test in MILESTONES:
        if name not in _paid and test(info["event_text"]):
            _paid.add(name)
            bonus += value

    return reward + bonus, state
