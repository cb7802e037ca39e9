import numpy as np

#                   task  box   key   lock
WEIGHTS = np.array([1.0, 0.05, 0.10, 0.15])


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event, held = info["event_text"], info["carrying"]
    keys = state.setdefault("keys", set())

    terms = np.array([0, 0, 0, 0])
    terms[0] = reward
    terms[1] = event.startswith("opened box")
    if held.endswith("key") and held not in keys:
        keys.add(held)
        terms[2] = 1
    terms[3] = event.endswith("unlocked)")

    return float(WEIGHTS @ terms), state
