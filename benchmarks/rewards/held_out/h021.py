from typing import NamedTuple


class Milestone(NamedTuple):
    name: str
    step: int


PAYOUT = {"key": 0.2, "door": 0.3}


def detect(info):
    text = info["event_text"]
    if text == "picked up yellow key":
        return Milestone("key", info["step_count"])
    if "unlocked" in text:
        return Milestone("door", info["step_count"])
    return None


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    history = state.setdefault("history", set())
    milestone = detect(info)

    if milestone is None or milestone in history:
        return reward, state

    history.add(milestone)
    return reward + PAYOUT[milestone.name], state
