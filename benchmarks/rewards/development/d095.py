INTERACT = ("toggle", "open")
REWARDS = {
    "box": 0.1,
    "key": 0.12,
    "door": 0.18,
    "success": 1.0,
}


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Reward the interactions that the maze requires."""
    if "colours" not in state:
        state["colours"] = []

    event = info.get("event_text", "") or ""
    carrying = info.get("carrying", "nothing") or "nothing"
    components = {"task": reward}

    # Deliberate interactions with boxes and doors
    if action in INTERACT:
        if "box" in event:
            components["box"] = REWARDS["box"]
        elif "unlocked" in event:
            components["door"] = REWARDS["door"]

    # Each key counts once
    words = carrying.split()
    if len(words) == 2 and words[1] == "key":
        if words[0] not in state["colours"]:
            state["colours"].append(words[0])
            components["key"] = REWARDS["key"]

    if info.get("is_success", False):
        components["success"] = REWARDS["success"]

    # Mild time pressure
    components["time"] = -0.0002

    total = float(sum(components.values()))
    return total, state, components
