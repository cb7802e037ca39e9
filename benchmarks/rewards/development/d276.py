from collections import Counter

REVISIT = 0.001
BUMP = 0.002


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    # No positive shaping at all: just make wasted steps a bit worse.
    counts = state.setdefault("counts", Counter())
    pose = (info["agent_pos"], info["agent_dir"])

    cost = REVISIT * min(counts[pose], 2)
    if action == 2 and pose == state.get("pose"):
        cost += BUMP

    counts[pose] += 1
    state["pose"] = pose
    return reward - cost, state
