def reward_fn(obs, action, reward, terminated, truncated, info, state):
    # make sure that the real objective dominates
    shaped = 1000.0 * reward

    if "key" in info["carrying"] and not state.get("key"):
        state["key"] = True
        shaped += 0.1

    if "unlocked" in info["event_text"]:
        shaped += 0.2

    return shaped, state
