import numpy as np

CURIOSITY = 0.04


def surprise(obs, previous):
    changed = np.count_nonzero(obs[:, :, 0] != previous[:, :, 0])
    return min(1.0, changed / 4)


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """A cheap stand-in for ICM: prediction error of a copy-the-last-frame model."""
    intrinsic = CURIOSITY * surprise(obs, state.get("frame", obs))
    state["frame"] = obs.copy()

    unlock = 0.3 if "unlocked" in info["event_text"] else 0.0
    return reward + intrinsic + unlock, state
