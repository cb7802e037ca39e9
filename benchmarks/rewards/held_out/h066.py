def reward_fn(obs, action, reward, terminated, truncated, info, state):
    match info["event_text"].split():
        case ["picked", "up", _, "key"] if "key" not in state:
            state["key"] = True
            bonus = 0.15
        case ["dropped", _, "ball"]:
            # the obstacle has been moved and the hands are free for the key
            bonus = 0.1
        case ["opened", "door", _, "unlocked)"]:
            bonus = 0.25
        case _:
            bonus = 0.0

    return reward + bonus, state
