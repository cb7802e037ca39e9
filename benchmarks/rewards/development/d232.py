from enum import Enum


class Act(Enum):
    LEFT = 0
    RIGHT = 1
    FORWARD = 2
    PICKUP = 3
    DROP = 4
    TOGGLE = 5
    DONE = 6


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Credit the two interactions that DoorKey needs, when they have an effect."""
    had_effect = info["event_text"] != ""
    bonus = 0.0

    if had_effect and action == Act.PICKUP and "key" not in state:
        state["key"] = info["step_count"]
        bonus += 0.2
    if had_effect and action == Act.TOGGLE and "door" not in state:
        state["door"] = info["step_count"]
        bonus += 0.3

    return reward + bonus, state
