import re

DOOR = re.compile(r"opened door \((\w+)(, unlocked)?\)")
PICKUP = re.compile(r"picked up \w+ (key|ball)")
VALUE = {"plain_door": 0.08, "locked_door": 0.2, "key": 0.15, "ball": 0.1}


def label(text):
    if m := DOOR.fullmatch(text):
        return "locked_door" if m.group(2) else "plain_door"
    if m := PICKUP.fullmatch(text):
        return m.group(1)
    return None


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    name = label(info["event_text"])
    if name and not state.get(name):
        state[name] = True
        reward += VALUE[name]
    return reward, state
