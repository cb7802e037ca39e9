PICKUP_BONUS = 0.1
DOOR_BONUS = 0.3


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    shaped = reward
    event = info["event_text"]

    # The ball, the key and the box all have to be picked up.
    if event.startswith("picked up"):
        shaped += PICKUP_BONUS

    if "door opened" in event and not state.get("opened"):
        state["opened"] = True
        shaped += DOOR_BONUS

    if info["carrying"].endswith("key") and not state.get("had_key"):
        state["had_key"] = True
        shaped += 0.2

    return shaped, state
