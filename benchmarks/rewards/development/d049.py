import numpy as np

SIGHTING_VALUE = {5: 0.05, 4: 0.05, 8: 0.1}  # key, door, goal


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    known = state.get("known", frozenset())
    visible = set(np.unique(obs[..., 0]).tolist()) & set(SIGHTING_VALUE)
    discovery = sum(SIGHTING_VALUE[kind] for kind in visible - known)

    unlock = 0.3 if ", unlocked" in info["event_text"] else 0.0

    return reward + discovery + unlock, {"known": known | visible}
