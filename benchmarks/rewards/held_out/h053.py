KEY_BONUS = 0.2
UNLOCK_BONUS = 0.25


def update(state, info):
    state["inventory"] = info["carrying"]
    state["steps"] = info["step_count"]


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    update(state, info)
    shaped = reward

    # rising edge: empty hands before, key now
    just_got_key = "key" in info["carrying"] and state["inventory"] == "nothing"
    if just_got_key and not state.get("key_paid"):
        state["key_paid"] = True
        shaped += KEY_BONUS

    if "unlocked" in info["event_text"]:
        shaped += UNLOCK_BONUS

    return shaped, state
