INSTALMENTS = 5
BALL_BONUS = 0.1
KEY_BONUS = 0.1
DOOR_BONUS = 0.2


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Clear the doorway, fetch the key, unlock.

    The ball bonus is split into a few instalments, which covers the steps
    needed to carry it away from the door.
    """
    r = reward
    left = state.get("instalments_left", 0)

    if info["carrying"].endswith("ball"):
        left = INSTALMENTS
    if left > 0:
        r += BALL_BONUS / INSTALMENTS
        left -= 1
    state["instalments_left"] = left

    if info["carrying"].endswith("key") and not state.get("key"):
        state["key"] = True
        r += KEY_BONUS

    if info["event_text"].endswith("unlocked)"):
        r += DOOR_BONUS

    return r, state
