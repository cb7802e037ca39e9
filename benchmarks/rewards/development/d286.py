def reward_fn(obs, action, reward, terminated, truncated, info, state):
    match info["event_text"].replace("(", "").replace(")", "").split():
        case ["opened", "box", _]:
            reward += 0.06
        case ["opened", "door", _, "unlocked"]:
            reward += 0.12
        case ["picked", "up", colour, "key"] if colour not in state:
            state[colour] = True
            reward += 0.06

    return reward, state
