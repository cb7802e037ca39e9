VALUE = {"lift": 0.1, "clear": 0.1, "key": 0.15, "unlock": 0.25}


def classify(event):
    match event.split():
        case ["picked", _, "ball"]:
            return "lift"
        case ["dropped", _, "ball"]:
            return "clear"
        case ["picked", "up", _, "key"]:
            return "key"
        case ["opened", "door", _, "unlocked)"]:
            return "unlock"
    return None


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """One payment per subgoal, in whatever order they happen."""
    subgoal = classify(info["event_text"])
    if subgoal is None or subgoal in state:
        return reward, state
    state[subgoal] = True
    return reward + VALUE[subgoal], state
