import numpy as np

SUBGOAL_WEIGHTS = np.array([0.1, 0.25])


def subgoals(info, state):
    state["unlocked"] = state.get("unlocked", False) or "unlocked" in info["event_text"]
    return np.array(["key" in info["carrying"], state["unlocked"]])


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    now = subgoals(info, state)
    before = state.get("vector", np.zeros(2, dtype=bool))
    state["vector"] = now

    # only transitions count, so holding the key earns nothing by itself
    achieved = now ^ before
    progress = float(SUBGOAL_WEIGHTS @ achieved)

    return reward + progress, state
