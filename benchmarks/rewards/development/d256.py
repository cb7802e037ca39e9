OBJECT_TO_IDX = {"wall": 2, "door": 4, "key": 5, "goal": 8}


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    objects = obs[0]  # object ids; colours and door states are not needed
    todo = state.setdefault("todo", {"spot": 0.05, "grab": 0.15, "open": 0.3})

    achieved = {
        "spot": bool((objects == OBJECT_TO_IDX["key"]).any()),
        "grab": info["carrying"] != "nothing",
        "open": info["event_text"].startswith("opened"),
    }
    bonus = sum(todo.pop(name, 0.0) for name, hit in achieved.items() if hit)

    return reward + bonus, state
