def potential(info, unlocked):
    has_key = info["carrying"].endswith("key")
    if not unlocked:
        return 0.15 * has_key
    # after the door, the key is just in the way
    return 0.4 + 0.05 * (not has_key) + 0.05 * (info["agent_pos"][0] > 5)


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    if "unlocked" in info["event_text"]:
        state["unlocked"] = True
    value = potential(info, "unlocked" in state)

    try:
        change = value - state["value"]
    except KeyError:
        change = value
    state["value"] = value

    return reward + change, state
