import re

KEY_RE = re.compile(r"picked up (\w+) key")
UNLOCK_RE = re.compile(r"opened (\w+ )?door \(unlocked\)")


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event = info["event_text"]
    bonus = 0.0

    if KEY_RE.search(event) and "key" not in state:
        state["key"] = True
        bonus += 0.2

    if UNLOCK_RE.search(event):
        bonus += 0.35

    return reward + bonus, state
