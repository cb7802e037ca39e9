from collections import defaultdict

# first pickup is progress, the second is neutral, after that it's fiddling
SCHEDULE = (0.12, 0.0, -0.02)


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    counts = state.setdefault("counts", defaultdict(int))
    event = info["event_text"]

    if event.startswith("picked up"):
        n = counts[info["carrying"]]
        counts[info["carrying"]] += 1
        reward += SCHEDULE[n]
    elif "unlocked" in event:
        reward += 0.25

    return reward, state
