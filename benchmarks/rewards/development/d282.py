COOLDOWN = 10  # about the time needed to cross a room
DOOR_BONUS = 0.25
STEP_COST = 0.001


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    now = info["step_count"]
    shaped = reward - STEP_COST

    if info["event_text"].startswith("opened door"):
        last = state.get("last_door_step", -COOLDOWN)
        # debounce, so that spamming toggle gets nothing
        if now - last >= COOLDOWN:
            state["last_door_step"] = now
            shaped += DOOR_BONUS

    return shaped, state
