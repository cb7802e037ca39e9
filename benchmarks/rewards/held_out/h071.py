def reward_fn(obs, action, reward, terminated, truncated, info, state):
    phase = state.get("phase", "find_key")
    hands_free = not info["carrying"]
    bonus = 0.0

    if phase == "find_key" and "key" in info["carrying"]:
        phase, bonus = "unlock", 0.15
    elif phase == "unlock" and "unlocked" in info["event_text"]:
        phase, bonus = "free_hands", 0.2
    elif phase == "free_hands" and hands_free:
        # the box cannot be lifted while the key is held
        phase, bonus = "get_box", 0.15

    state["phase"] = phase
    return reward + bonus, state
