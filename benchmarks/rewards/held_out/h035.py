FIRST_HOLD = {"ball": 0.1, "key": 0.15}
UNLOCK = 0.25


def held_type(info):
    carrying = getattr(info, "carrying", "nothing")
    return str(carrying).split()[-1]


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    unclaimed = state.setdefault("unclaimed", FIRST_HOLD.copy())

    shaped = reward + unclaimed.pop(held_type(info), 0.0)
    if "unlocked" in info["event_text"]:
        shaped += UNLOCK

    return shaped, state
