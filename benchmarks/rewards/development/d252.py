OPEN, SHUT = 0.12, -0.15


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    verb = info["event_text"].partition(" (")[0]

    if verb == "opened door":
        reward += OPEN
    elif verb == "closed door":
        reward += SHUT

    if "key" in info["carrying"]:
        reward += state.get("key_bonus", 0.2)
        state["key_bonus"] = 0.0

    return reward, state
