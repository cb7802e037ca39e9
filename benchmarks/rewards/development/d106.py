def reward_fn(obs, action, reward, terminated, truncated, info, state):
    prize = None
    match info["event_text"].split():
        case ["picked", "up", "key"]:
            prize = ("key", 0.2)
        case ["opened", "door", _]:
            prize = ("door", 0.1)
        case ["opened", "door", _, "unlocked)"]:
            prize = ("lock", 0.3)

    if prize and prize[0] not in state:
        state[prize[0]] = True
        reward += prize[1]
    return reward, state
