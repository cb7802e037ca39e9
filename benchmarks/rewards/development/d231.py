BOX = 7
LID_OPEN = 1
TOGGLE = 5


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Keys are hidden in boxes: reward searching, then unlocking."""
    kind, _, status = obs[3, 5]
    boxes = state.get("boxes", 0)
    extra = 0.0

    if action == TOGGLE and kind == BOX and status == LID_OPEN and boxes < 2:
        state["boxes"] = boxes + 1
        extra += 0.1

    # each lock can only be undone once
    if "unlocked" in info["event_text"]:
        extra += 0.15

    return reward + extra, state
