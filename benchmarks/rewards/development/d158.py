PATH_COST = 0.12


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    shaped = reward
    if "key" in info["carrying"] and not state.get("key"):
        state["key"] = True
        shaped += 0.2
    if "unlocked" in info["event_text"]:
        shaped += 0.3

    # judge efficiency once, when the route is known
    if terminated:
        shaped -= PATH_COST * info["step_count"]

    return shaped, state
