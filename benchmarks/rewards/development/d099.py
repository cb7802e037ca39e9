DIR_TO_VEC = {0: (1, 0), 1: (0, 1), 2: (-1, 0), 3: (0, -1)}

BONUS = {
    "door": 0.1,
    "unlock": 0.2,
    "key": 0.2,
    "release": 0.1,
    "ball": 0.6,
}


def front_of(info):
    x, y = info.get("agent_pos", (0, 0))
    dx, dy = DIR_TO_VEC.get(info.get("agent_dir", 0), (0, 0))
    return x + dx, y + dy


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Event-driven shaping for KeyCorridor."""
    ledger = state.setdefault("ledger", {})
    cleaned = info.get("event_text", "").translate(str.maketrans("", "", "(),"))

    due = []
    match cleaned.split():
        case ["opened", "door", _, "unlocked"]:
            due = [("door", front_of(info)), ("unlock", None)]
        case ["opened", "door", _]:
            due = [("door", front_of(info))]
        case ["picked", "up", _, ("key" | "ball") as kind]:
            due = [(kind, None)]
        case ["dropped", _, "key"] if ("unlock", None) in ledger:
            due = [("release", None)]
        case _:
            pass

    shaped = reward
    for entry in due:
        if entry not in ledger:
            ledger[entry] = info.get("step_count")
            shaped += BONUS[entry[0]]

    # Light time pressure
    shaped -= 0.1 / max(1, info.get("max_steps", 270))

    return shaped, state
