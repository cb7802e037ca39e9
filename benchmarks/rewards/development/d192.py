DOOR = 4
OPEN, CLOSED, LOCKED = 1, 2, 3


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    kind, _colour, status = obs[3, 5]
    has_key = "key" in info["carrying"]

    goals = [
        ("key", has_key, 0.15),
        ("at door", has_key and kind == DOOR and status == LOCKED, 0.15),
        ("unlock", "unlocked" in info["event_text"], 0.2),
    ]
    for name, met, value in goals:
        if met and name not in state:
            state[name] = True
            reward += value
    return reward, state
