import numpy as np

OBJECT_IDS = {"door": 4, "key": 5, "box": 7}


def visible(obs, name):
    try:
        return bool(np.any(obs[..., 0] == OBJECT_IDS[name]))
    except Exception:
        return False


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    if "todo" not in state:
        state["todo"] = [("picked up", 0.15), ("unlocked", 0.3), ("dropped", 0.1)]
        state["glances"] = 10
        state["since_progress"] = 0

    event = info.get("event_text", "")
    shaped = reward
    progressed = False

    # Subgoals must be completed in order
    if state["todo"] and state["todo"][0][0] in event:
        shaped += state["todo"].pop(0)[1]
        progressed = True

    # Keeping the box in view helps the agent to home in on it
    if state["glances"] and visible(obs, "box"):
        state["glances"] -= 1
        shaped += 0.01

    # Stagnation penalty, in tiers
    state["since_progress"] = 0 if progressed else state["since_progress"] + 1
    if state["since_progress"] > 100:
        shaped -= 0.002
    elif state["since_progress"] > 40:
        shaped -= 0.001

    # Finishing
    if terminated:
        shaped += 1.0

    return float(shaped), state
