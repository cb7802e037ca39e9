KEY_BONUS = 0.2
DOOR_BONUS = 0.1
UNLOCK_BONUS = 0.3
RELEASE_BONUS = 0.1


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """
    Track the inventory to detect pickups and drops, and the event
    text to detect doors. Every bonus is given a single time.
    """
    awarded = state.setdefault("awarded", set())

    carrying = info.get("carrying") or "nothing"
    event = info.get("event_text") or ""

    # Keep the inventory record up to date
    state["carrying"] = carrying
    previous = state.get("carrying", "nothing")

    candidates = []
    if "key" in carrying and previous == "nothing":
        candidates.append(("key", KEY_BONUS))
    if "key" in previous and carrying == "nothing" and "unlock" in awarded:
        candidates.append(("release", RELEASE_BONUS))
    if "unlocked" in event:
        candidates.append(("unlock", UNLOCK_BONUS))
    elif "opened door" in event:
        candidates.append(("door", DOOR_BONUS))

    shaped = float(reward)
    for name, value in candidates:
        if name not in awarded:
            awarded.add(name)
            shaped += value

    if terminated:
        shaped += 0.5

    return shaped, state
