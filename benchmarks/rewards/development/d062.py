from dataclasses import dataclass


@dataclass
class Weights:
    key: float = 0.15
    door: float = 0.25
    drop: float = 0.1
    completion: float = 1.0
    step: float = 0.0002


W = Weights()


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Milestone shaping with a strong completion signal."""
    paid = state.setdefault("paid", set())
    event = str(info.get("event_text", "")).lower()

    def first_time(name):
        fresh = name not in paid
        paid.add(name)
        return fresh

    shaped = reward - W.step

    # Step 1: the key
    if "picked up" in event and "key" in event and first_time("key"):
        shaped += W.key

    # Step 2: the door
    if "unlocked" in event and first_time("door"):
        shaped += W.door

    # Step 3: free the hands
    if "dropped" in event and "door" in paid and first_time("drop"):
        shaped += W.drop

    # Step 4: finish the task
    if "reached goal" in event:
        shaped += W.completion

    return shaped, state
