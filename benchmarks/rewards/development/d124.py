import math

NOVELTY_SCALE = 0.02
NOVELTY_LIMIT = 0.25


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """
    Exploration-driven shaping for DoorKey.

    - count-based novelty over (position, carrying)
    - bonuses for the key and the door
    - pressure to finish as time runs out
    """
    visits = state.get("visits", {})
    earned = state.get("earned", 0.0)
    flags = state.get("flags", [])

    pos = tuple(info.get("agent_pos", (0, 0)))
    carrying = info.get("carrying", "nothing")
    event = info.get("event_text", "")
    step = info.get("step_count", 0)
    limit = info.get("max_steps", 640) or 640

    shaped = reward

    cell = (pos, carrying)
    visits[cell] = visits.get(cell, 0) + 1
    novelty = NOVELTY_SCALE / math.sqrt(visits[cell])
    total = min(NOVELTY_LIMIT, earned + novelty)
    shaped += total - earned

    if visits[cell] > 30:
        shaped -= 0.0005

    if carrying != "nothing" and "key" not in flags:
        flags = flags + ["key"]
        shaped += 0.2
    if "opened" in event and "door" not in flags:
        flags = flags + ["door"]
        shaped += 0.3

    if step > 0.8 * limit:
        shaped -= 0.001

    if info.get("is_success"):
        shaped += 1.0

    return shaped, {"visits": visits, "earned": total, "flags": flags}
