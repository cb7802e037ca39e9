KEY_NAMES = {"key", "yellow_key", "Key"}


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    shaped = reward
    carrying = info.get("carrying", "nothing")

    if carrying in KEY_NAMES and not state.get("key"):
        state["key"] = True
        shaped += 0.2

    if "unlocked" in info.get("event_text", ""):
        shaped += 0.3

    return shaped, state
