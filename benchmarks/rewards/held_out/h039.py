PURSE = 0.12
DRIP = 0.04


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    purse = state.get("purse", PURSE)
    shaped = reward

    # reward holding on to the key
    if info["carrying"] == "yellow key":
        pay = min(DRIP, purse)
        purse -= pay
        shaped += pay

    if "unlocked" in info["event_text"]:
        shaped += 0.25

    state["purse"] = purse
    return shaped, state
