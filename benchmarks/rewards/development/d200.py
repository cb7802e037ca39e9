PICKUP_BONUS = 0.15


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event = info["event_text"]
    bonus = 0.0

    if event.startswith("picked up"):
        # regrabbing the same thing is not progress
        if info["carrying"] != state.get("last_held"):
            bonus = PICKUP_BONUS
        state["last_held"] = info["carrying"]
    elif event.startswith("opened box"):
        bonus = 0.05
    elif event.endswith("unlocked)"):
        bonus = 0.2

    return reward + bonus, state
