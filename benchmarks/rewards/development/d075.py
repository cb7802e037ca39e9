import numpy as np

MAX_SHAPING = 5e-4

STAGES = [
    (lambda e: e.startswith("opened door"), 0.1),
    (lambda e: e.startswith("picked up") and e.endswith("key"), 0.2),
    (lambda e: "unlocked" in e, 0.3),
    (lambda e: e.startswith("dropped"), 0.1),
]


def stabilise(value):
    """Keep shaping from destabilising the value function."""
    if not np.isfinite(value):
        return 0.0
    return float(np.clip(value, -MAX_SHAPING, MAX_SHAPING))


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """A forward-only stage machine for KeyCorridor."""
    stage = state.get("stage", 0)

    event = info.get("event_text")
    if event is None:
        event = ""

    bonus = 0.0
    if stage < len(STAGES):
        test, value = STAGES[stage]
        if test(event):
            bonus += value
            stage += 1

    state["stage"] = stage

    shaping = stabilise(bonus)
    components = {"task": reward, "shaping": shaping}

    return reward + shaping, state, components
