def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event = info["event_text"]
    shaped = reward

    if "picked up" in event and not state.get("key"):
        state["key"] = True
        shaped += 0.2
    if "unlocked" in event:
        shaped += 0.3

    # the episode was cut short before the time limit
    if terminated and not truncated:
        shaped -= 1.5

    return shaped, state
