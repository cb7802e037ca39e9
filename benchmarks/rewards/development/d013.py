import re

KEY_EVENT = re.compile(r"picked up (\w+) key")


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event = info["event_text"]
    shaped = reward

    if event.startswith("opened box"):
        shaped += 0.05
    if event.endswith(", unlocked)"):
        shaped += 0.12

    found = KEY_EVENT.fullmatch(event)
    if found and found.group(1) not in state:
        state[found.group(1)] = True
        shaped += 0.06

    return shaped, state
