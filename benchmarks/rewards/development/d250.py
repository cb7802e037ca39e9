FIRST_PICKUP = 0.1
HABITUATION = 0.2


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event = info["event_text"]

    if event.startswith("picked up"):
        n = state.get("pickups", 0)
        reward += FIRST_PICKUP * HABITUATION**n
        state["pickups"] = n + 1
    elif event.startswith("dropped"):
        reward -= 0.03
    elif event.endswith("unlocked)"):
        reward += 0.3

    return reward, state
