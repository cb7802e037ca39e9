from dataclasses import dataclass

COOLDOWN = 6


@dataclass
class Memory:
    last_door_step: int = -1000
    key_paid: bool = False
    lock_paid: bool = False


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Reward doors and keys, with protection against toggle spam."""
    memory = state.get("memory") or Memory()
    state["memory"] = memory

    event = info.get("event_text") or ""
    step = int(info.get("step_count", 0))
    parts = {"task": float(reward)}

    if "unlocked" in event:
        if not memory.lock_paid:
            memory.lock_paid = True
            parts["unlock"] = 0.3
    elif "opened door" in event:
        if step - memory.last_door_step >= COOLDOWN:
            memory.last_door_step = step
            parts["door"] = 0.2

    if "key" in str(info.get("carrying")) and not memory.key_paid:
        memory.key_paid = True
        parts["key"] = 0.2

    # The done action wastes a step
    if action == 6:
        parts["idle"] = -0.0005

    if info.get("is_success"):
        parts["success"] = 0.2

    return sum(parts.values()), state, parts
