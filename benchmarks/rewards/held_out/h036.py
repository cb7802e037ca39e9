"""DoorKey shaping with a low-pass filter, to keep value targets smooth."""

ALPHA = 0.15
STAGE_VALUE = (0.0, 0.01, 0.025)


def current_stage(info, state):
    if "unlocked" in info["event_text"]:
        state["door_done"] = True
    if state.get("door_done"):
        return 2
    return 1 if info["carrying"] != "nothing" else 0


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    target = STAGE_VALUE[current_stage(info, state)]

    # spread each subgoal's credit over the following steps instead of one spike
    smooth = state.get("smooth", 0.0)
    smooth += ALPHA * (target - smooth)
    state["smooth"] = smooth

    return reward + smooth, state
