import re

# one table for the whole Unlock family
PATTERNS = {
    r"picked up \w+ key": 0.15,
    r"picked up \w+ ball": 0.05,
    r"opened door \(\w+, unlocked\)": 0.3,
    r"stepped in lava": -1.0,
}


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    fired = [p for p in PATTERNS if p not in state and re.fullmatch(p, info["event_text"])]
    for pattern in fired:
        state[pattern] = True
    return reward + sum(PATTERNS[p] for p in fired), state
