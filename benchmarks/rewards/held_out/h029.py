KEY_REWARD = 0.15
UNLOCK_REWARD = 0.3
FUMBLE_WINDOW = 3


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event, now = info["event_text"], info["step_count"]
    shaped = reward

    if event.endswith("key"):
        if event.startswith("picked"):
            state["picked_at"] = now
            shaped += KEY_REWARD
        elif now - state.get("picked_at", 0) <= FUMBLE_WINDOW:
            # a fumble; a deliberate drop is needed later on, to lift the box
            shaped -= KEY_REWARD

    if "unlocked" in event:
        shaped += UNLOCK_REWARD

    return shaped, state
