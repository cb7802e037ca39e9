KEY_PHRASES = ["picked up yellow key", "picked up key", "got key", "collected key"]
DOOR_PHRASES = ["opened door", "door opened", "unlocked door"]

PENALTY_BUDGET = 0.15


def mentions(text, phrases):
    return any(phrase in text for phrase in phrases)


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    # Initialise the episode's memory
    if not state:
        state = {
            "got_key": False,
            "opened": False,
            "charged": 0.0,
            "prev_pos": None,
        }

    event = info.get("event_text", "")
    if not isinstance(event, str):
        event = ""
    event = event.strip().lower()
    pos = info.get("agent_pos")

    bonus = 0.0
    if mentions(event, KEY_PHRASES) and not state["got_key"]:
        state["got_key"] = True
        bonus += 0.25
    if mentions(event, DOOR_PHRASES) and not state["opened"]:
        state["opened"] = True
        bonus += 0.35

    # Penalise wasteful behaviour
    penalty = 0.0
    if action == 2 and pos == state["prev_pos"]:
        penalty += 0.01  # walked into something
    if action in (3, 4, 5, 6) and event == "":
        penalty += 0.005  # the action had no effect
    if "closed door" in event:
        penalty += 0.05
    penalty = min(penalty, max(0.0, PENALTY_BUDGET - state["charged"]))
    state["charged"] += penalty
    state["prev_pos"] = pos

    if info.get("is_success", False):
        bonus += 0.5

    return reward + bonus - penalty, state
