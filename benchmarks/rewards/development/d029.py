from collections import Counter

BETA = 0.08


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Count-based exploration (MBIE-EB) on top of the task reward."""
    counts = state.setdefault("counts", Counter())
    key = (info["agent_pos"], info["agent_dir"], info["carrying"])
    counts[key] += 1
    intrinsic = BETA / math.sqrt(counts[key])

    door = 0.2 if "unlocked" in info["event_text"] else 0.0
    return reward + intrinsic + door, state, {"intrinsic": intrinsic, "door": door}
