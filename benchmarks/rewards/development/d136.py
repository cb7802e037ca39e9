import numpy as np

BOX_VALUE = 0.08
KEY_VALUE = 0.15
DOOR_VALUE = 0.2


def potential(state, carrying):
    value = BOX_VALUE * state["boxes"] + DOOR_VALUE * state["doors"]
    if carrying.endswith("key"):
        value += KEY_VALUE
    return value


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Potential-based shaping over boxes, keys and doors."""
    for name in ("boxes", "doors"):
        state.setdefault(name, 0)

    event = info.get("event_text") or ""
    carrying = info.get("carrying") or "nothing"

    if "opened box" in event:
        state["boxes"] += 1
    elif "unlocked" in event:
        state["doors"] += 1

    phi = potential(state, carrying)
    delta = phi - state.get("phi", 0.0)
    state["phi"] = phi

    # Keep the shaping term in a stable range
    shaping = float(np.clip(delta, 0.0, 0.5))

    success = 0.8 if info.get("is_success") else 0.0
    time_cost = -0.0002

    components = {
        "task": reward,
        "shaping": shaping,
        "success": success,
        "time": time_cost,
    }
    return sum(components.values()), state, components
