import re

EVENT = re.compile(
    r"(?P<verb>picked up|dropped|opened|closed) "
    r"(?:(?P<colour>\w+) (?P<item>key|ball|box)|(?P<fixture>door|box) \((?P<detail>[^)]*)\))"
)

BOX_BONUS = 0.08
KEY_BONUS = 0.1
UNLOCK_BONUS = 0.15
TARGET_BONUS = 1.0


def parse(text):
    if not isinstance(text, str):
        return {}
    found = EVENT.fullmatch(text.strip())
    return {k: v for k, v in found.groupdict().items() if v} if found else {}


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Boxes hide keys, keys open doors, and one door hides the blue ball."""
    keys = state.setdefault("keys", set())
    event = parse(info.get("event_text"))
    verb = event.get("verb")
    shaped = float(reward)

    if verb == "opened":
        if event.get("fixture") == "box":
            shaped += BOX_BONUS
        elif "unlocked" in event.get("detail", ""):
            shaped += UNLOCK_BONUS

    elif verb == "picked up":
        if event.get("item") == "key" and event["colour"] not in keys:
            keys.add(event["colour"])
            shaped += KEY_BONUS
        elif (event.get("colour"), event.get("item")) == ("blue", "ball"):
            shaped += TARGET_BONUS

    # A small cost of living
    shaped -= 0.0003

    return shaped, state
