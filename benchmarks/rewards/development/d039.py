TASK_WEIGHT = 5000.0
SUBGOALS = {"ball": 0.05, "key": 0.1, "unlocked": 0.2}


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    left = state.setdefault("left", dict(SUBGOALS))
    hits = [word for word in left if word in info["event_text"]]
    bonus = sum(left.pop(word) for word in hits)

    # finishing has to stay the main objective
    return TASK_WEIGHT * reward + bonus, state
