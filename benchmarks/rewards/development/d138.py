import math

EXPLORE = 0.0005
TIERS = ((60, 0.6), (150, 0.4), (300, 0.25))


def safe_float(value, default=0.0):
    try:
        value = float(value)
    except (TypeError, ValueError):
        return default
    return value if math.isfinite(value) else default


def efficiency_bonus(steps):
    for limit, bonus in TIERS:
        if steps <= limit:
            return bonus
    return 0.1


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    shaped = safe_float(reward)
    seen = state.setdefault("seen", set())
    held = state.setdefault("held", {"nothing"})

    # A nudge towards unexplored tiles
    pos = info.get("agent_pos")
    if pos is not None and tuple(pos) not in seen:
        seen.add(tuple(pos))
        shaped += EXPLORE

    # First time holding each kind of object
    kind = str(info.get("carrying", "nothing")).split(" ")[-1]
    if kind not in held:
        held.add(kind)
        shaped += {"ball": 0.15, "key": 0.2}.get(kind, 0.0)

    # The door
    if "unlocked" in info.get("event_text", ""):
        shaped += 0.35

    # Faster solutions are better
    if terminated and safe_float(reward) > 0.0:
        shaped += efficiency_bonus(info.get("step_count", 0))

    return round(shaped, 6), state
