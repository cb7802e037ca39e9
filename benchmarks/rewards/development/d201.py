LEFT, RIGHT = 0, 1


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    held = state.setdefault("held", {"nothing"})
    new_object = info["carrying"] not in held
    held.add(info["carrying"])

    dithered = {action, state.get("last_action")} == {LEFT, RIGHT}
    state["last_action"] = action

    return (
        2.0 * reward
        + 0.2 * new_object
        + 0.4 * ("unlocked" in info["event_text"])
        - 0.001 * dithered
    ), state
