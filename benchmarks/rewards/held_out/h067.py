WALL_X = 5


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event = info["event_text"]
    r = reward

    if "key" in info["carrying"]:
        r += 0.0 if state.get("key") else 0.1
        state["key"] = True

    if "unlocked" in event:
        r += 0.2

    if info["agent_pos"][0] > WALL_X:
        r += 0.0 if state.get("inside") else 0.1
        state["inside"] = True

    # toggling the box destroys it, and the episode can no longer be won
    if event.startswith("opened box"):
        r -= 0.4

    return r, state
