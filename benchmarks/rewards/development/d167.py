import re

TRIGGERS = [
    (re.compile(r"opened door \(\w+\)"), 0.1),
    (re.compile(r"picked up \w+ key"), 0.15),
    (re.compile(r"\(\w+, unlocked\)"), 0.3),
]


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    spent = state.setdefault("spent", set())
    bonus = 0.0
    for number, (pattern, value) in enumerate(TRIGGERS):
        if number not in spent and pattern.match(info["event_text"]):
            spent.add(number)
            bonus += value
    return reward + bonus, state
