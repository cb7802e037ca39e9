HOLD_RATE = 0.03
HOLD_PURSE = 0.15


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    purse = state.get("purse", HOLD_PURSE)
    hold = 0.0
    if info["carrying"] == "yellow key":
        hold = min(HOLD_RATE, purse)
    state["purse"] = purse - hold

    unlock = 0.25 * (info["event_text"] == "opened door (yellow, unlocked)")
    return reward + hold + unlock, state, {"hold": hold, "unlock": unlock}
