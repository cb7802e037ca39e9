from collections import deque

MEMORY = 3
EXPLORE_BONUS = 0.06


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """
    Shaping for DoorKey-8x8:
      * milestones for the key and the door
      * a bonus for fresh ground
      * a penalty for standing still too long
    """
    if "recent" not in state:
        state["recent"] = deque(maxlen=MEMORY)
        state["still"] = 0
        state["key"] = False

    pos = tuple(info.get("agent_pos", (0, 0)))
    event = info.get("event_text", "")
    shaped = reward

    if "key" in event and not state["key"]:
        state["key"] = True
        shaped += 0.2

    if "unlocked" in event:
        shaped += 0.3

    recent = state["recent"]
    if recent and pos == recent[-1]:
        state["still"] += 1
    else:
        state["still"] = 0
        if pos not in recent:
            shaped += EXPLORE_BONUS
        recent.append(pos)

    if state["still"] >= 8:
        shaped -= 0.0005

    return shaped, state
