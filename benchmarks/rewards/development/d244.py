NOVELTY = 0.015
SKIP = ("event_text", "is_success")  # transient fields


def signature(info):
    return tuple((k, v) for k, v in sorted(info.items()) if k not in SKIP)


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Episodic novelty: a situation is paid the first time it occurs, and never again."""
    archive = state.setdefault("archive", set())
    sig = signature(info)

    intrinsic = 0.0
    if sig not in archive:
        archive.add(sig)
        intrinsic = NOVELTY

    unlock = 0.2 if "unlocked" in info["event_text"] else 0.0
    return reward + intrinsic + unlock, state
