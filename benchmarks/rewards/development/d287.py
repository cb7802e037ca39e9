import re

RULES = [
    ("key", re.compile(r"picked up \w+ key"), 0.15),
    ("door", re.compile(r"opened door (\w+, unlocked)"), 0.30),
]


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    # Patterns are colour-agnostic because the colours change every episode.
    fired = state.setdefault("fired", set())
    parts = {"task": reward}

    for name, pattern, value in RULES:
        if name not in fired and pattern.match(info["event_text"]):
            fired.add(name)
            parts[name] = value

    return sum(parts.values()), state, parts
