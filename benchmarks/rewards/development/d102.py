import math
from collections import defaultdict


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    counts = state.setdefault("counts", defaultdict(int))
    pose = (info["agent_pos"], info["agent_dir"])
    counts[pose] += 1

    # count-based exploration that fades with familiarity
    novelty = 0.08 / math.sqrt(counts[pose])

    milestone = 0.3 if "unlocked" in info["event_text"] else 0.0
    return reward + novelty + milestone, state
