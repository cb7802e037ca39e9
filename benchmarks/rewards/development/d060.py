COOLDOWN = 6


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    t = info["step_count"]
    event = info["event_text"]
    shaped = reward

    if event.startswith("picked up") and "key_at" not in state:
        state["key_at"] = t
        shaped += 0.2

    # debounce the door
    if event.startswith("opened door") and t - state.get("door_at", -COOLDOWN) >= COOLDOWN:
        state["door_at"] = t
        shaped += 0.3

    return shaped, state
