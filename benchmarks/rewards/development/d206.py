def holds_key(info):
    if "has_key" in info:  # some wrappers provide it directly
        return bool(info["has_key"])
    return str(info.get("carrying", "")).lower().endswith("key")


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    extra = 0.0
    if holds_key(info) and not state.get("key"):
        state["key"] = True
        extra += 0.2
    if info["agent_pos"][0] >= 2 and not state.get("doorway"):
        state["doorway"] = True
        extra += 0.3
    return reward + extra, state
