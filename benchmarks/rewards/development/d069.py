ALIVE_BONUS = 0.01
TIME_COST = 0.012


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    parts = {"task": reward, "time": -TIME_COST}

    # staying out of the lava is worth something
    if not terminated:
        parts["alive"] = ALIVE_BONUS
    elif info["is_success"]:
        parts["finish"] = 0.4
    else:
        parts["lava"] = -0.6

    return sum(parts.values()), state, parts
