import re

PICKUP = re.compile(r"(?:picked up|grabbed|took) (?P<colour>\w+) (?P<kind>key|box)")
DROP = re.compile(r"(?:dropped|put down) (?P<colour>\w+) key")


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Shaping for: key -> door -> free hands -> box."""
    defaults = {
        "key": False,
        "door": False,
        "room": False,
        "hands": False,
        "early_drops": 0,
    }
    for name, value in defaults.items():
        state.setdefault(name, value)

    event = (info.get("event_text") or "").lower()
    shaped = float(reward)

    found = PICKUP.match(event)
    if found is not None:
        if found["kind"] == "key" and not state["key"]:
            state["key"] = True
            shaped += 0.2
        elif found["kind"] == "box":
            shaped += 1.0

    if "unlocked" in event:
        state["door"] = True
        shaped += 0.3

    if DROP.match(event):
        if not state["door"]:
            # The key is still needed
            state["early_drops"] += 1
            if state["early_drops"] <= 3:
                shaped -= 0.03
        elif not state["hands"]:
            state["hands"] = True
            shaped += 0.1

    pos = info.get("agent_pos")
    if pos is not None and len(pos) == 2 and pos[0] > 5 and not state["room"]:
        state["room"] = True
        shaped += 0.1

    # Toggling the box destroys it
    if event.startswith("opened box"):
        shaped -= 0.3

    return max(-1.0, min(2.5, shaped)), state
