KEY_BONUS = 0.2
DOOR_BONUS = 0.3
ROOM_BONUS = 0.1
DROP_PENALTY = 2.0


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """
    UnlockPickup shaping.

    The agent should collect the key, look after it, open the door and
    go on into the second room.
    """
    if not state:
        state = {"key": False, "door": False, "room": False}

    event = info.get("event_text", "")
    carrying = info.get("carrying", "nothing")
    x, _ = info.get("agent_pos", (0, 0))

    shaped = float(reward)

    # Collect the key
    if "key" in carrying and not state["key"]:
        state["key"] = True
        shaped += KEY_BONUS

    # Look after it
    if "dropped" in event and "key" in event:
        shaped -= DROP_PENALTY

    # Open the door
    if "unlocked" in event and not state["door"]:
        state["door"] = True
        shaped += DOOR_BONUS

    # Go through
    if x > 5 and not state["room"]:
        state["room"] = True
        shaped += ROOM_BONUS

    return shaped, state
