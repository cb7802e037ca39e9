import numpy as np

WEIGHTS = np.array([0.08, 0.07, 0.1, 0.2, 0.1])


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event, carrying = info["event_text"], info["carrying"]
    now = np.array(
        [
            carrying.endswith("ball"),
            event.startswith("dropped") and event.endswith("ball"),
            carrying.endswith("key"),
            "unlocked" in event,
            info["agent_pos"][0] > 5,
        ]
    )
    old = state.get("flags", np.zeros(5, dtype=bool))
    state["flags"] = old | now
    return reward + float(WEIGHTS @ (now & ~old)), state
