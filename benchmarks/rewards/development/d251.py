KEY_BONUS = 0.2
DOOR_BONUS = 0.3

_claimed = set()


def claim(name, amount):
    if name in _claimed:
        return 0.0
    _claimed.add(name)
    return amount


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    # new episode
    if info["step_count"] == 0:
        _claimed.clear()

    if info["carrying"].endswith("key"):
        reward += claim("key", KEY_BONUS)
    if info["event_text"].startswith("opened door"):
        reward += claim("door", DOOR_BONUS)

    return reward, state
