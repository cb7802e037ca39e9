def reward_fn(obs, action, reward, terminated, truncated, info, state):
    held = info["carrying"]
    state["held"] = held
    shaped = reward

    just_picked_up = held != "nothing" and state.get("held", "nothing") == "nothing"
    if just_picked_up and not state.get("key_paid"):
        state["key_paid"] = True
        shaped += 0.2

    if "unlocked" in info["event_text"]:
        shaped += 0.3

    return shaped, state
