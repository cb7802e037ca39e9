KEY, BALL = 5, 6
SIGHTINGS = {"key": (KEY, 0.1), "ball": (BALL, 0.25)}


def in_view(obs, object_id):
    return np.any(obs[:, :, 0] == object_id)


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    # Both objects are behind doors, so seeing one means a door was opened.
    bonus = 0.0
    for name, (object_id, value) in SIGHTINGS.items():
        if in_view(obs, object_id) is True and name not in state:
            state[name] = True
            bonus += value

    if "key" in info["carrying"] and "held" not in state:
        state["held"] = True
        bonus += 0.15

    return reward + bonus, state
