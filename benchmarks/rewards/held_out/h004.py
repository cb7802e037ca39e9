from collections import defaultdict

BASE = {"pickup": 0.12, "open": 0.2}
DECAY = 0.25


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    counts = state.setdefault("counts", defaultdict(int))
    event = info["event_text"]

    if event.startswith("picked up"):
        kind = "pickup"
    elif event.startswith("opened door"):
        kind = "open"
    else:
        return reward, state

    bonus = BASE[kind] * DECAY ** counts[kind]
    counts[kind] += 1
    return reward + bonus, state
