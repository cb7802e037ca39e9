from collections import namedtuple

Item = namedtuple("Item", "kind colour")
FIRST_HOLD = {"ball": 0.1, "key": 0.15}


def parse(text):
    return None if text == "nothing" else Item(*text.split())


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    held_before = state.setdefault("held", set())
    item = parse(info["carrying"])
    shaping = 0.0

    if item is not None and item.kind not in held_before:
        held_before.add(item.kind)
        shaping += FIRST_HOLD.get(item.kind, 0.0)

    if "unlocked" in info["event_text"]:
        shaping += 0.25

    return reward + shaping, state
