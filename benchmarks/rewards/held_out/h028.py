SCALE = 10.0
KEY = 1.0
DOOR = 2.0
LIVING = -0.005


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    flags = state.get("flags", 0)
    out = SCALE * reward + LIVING

    if not flags & 1 and "key" in info["carrying"]:
        flags |= 1
        out += KEY
    if not flags & 2 and "opened door" in info["event_text"]:
        flags |= 2
        out += DOOR

    state["flags"] = flags
    return out, state
