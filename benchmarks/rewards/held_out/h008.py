COOLDOWN = 12  # steps
BOX, KEY, UNLOCK = 0.05, 0.12, 0.2


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    t = info["step_count"]
    text = info["event_text"]
    extra = 0.0

    if "opened box" in text:
        extra = BOX
    elif "unlocked" in text:
        extra = UNLOCK
    elif text.startswith("picked up") and text.endswith("key"):
        # debounce, so that button mashing is not rewarded
        if t - state.get("last_key", -COOLDOWN) >= COOLDOWN:
            state["last_key"] = t
            extra = KEY

    return reward + extra, state
