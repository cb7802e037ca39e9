_paid = set()


def once(name, amount):
    if name in _paid:
        return 0.0
    _paid.add(name)
    return amount


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    if info["step_count"] == 1:
        _paid.clear()

    bonus = 0.0
    if obs[3, 6, 0] == 5:
        bonus += once("key", 0.15)
        if tuple(obs[3, 5, ::2]) == (4, 2):
            bonus += once("at door", 0.1)
    if action == 5 and "opened" in info["event_text"]:
        bonus += once("door", 0.25)

    return reward + bonus, {}
