BOX = 7


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    shaped = reward
    if "key" in info["carrying"] and not state.get("key"):
        state["key"] = True
        shaped += 0.15
    if "unlocked" in info["event_text"]:
        state["nearest"] = 10
        shaped += 0.25

    # last leg: close in on the box
    if "nearest" in state:
        boxes = np.argwhere(obs[:, :, 0] == BOX)
        distance = min(abs(col - 3) + (6 - row) for col, row in boxes)
        if distance < state["nearest"]:
            shaped += 0.02 * float(state["nearest"] - distance)
            state["nearest"] = distance

    return shaped, state
