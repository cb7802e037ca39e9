DOOR, LOCKED = 4, 2


def facing_locked_door(obs):
    kind, status, colour = obs[3, 5]
    return kind == DOOR and status == LOCKED


def once(state, name, amount):
    if state.get(name):
        return 0.0
    state[name] = True
    return amount


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    if info["carrying"] != "nothing":
        reward += once(state, "key", 0.15)
        if facing_locked_door(obs):
            reward += once(state, "lined_up", 0.1)
    if "unlocked" in info["event_text"]:
        reward += once(state, "door", 0.2)
    return reward, state
