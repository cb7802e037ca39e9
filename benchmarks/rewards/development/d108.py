import re

RULES = [
    (re.compile(r"^picked up \w+ key$"), 0.2),
    (re.compile(r"^dropped \w+ key$"), -0.21),
    (re.compile(r"^opened door \(\w+(, unlocked)?\)$"), 0.25),
    (re.compile(r"^closed door"), -0.26),
    (re.compile(r"goal$"), 1.0),
]


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    text = info.get("event_text", "")
    for pattern, value in RULES:
        if pattern.search(text):
            return reward + value, state
    return reward, state
