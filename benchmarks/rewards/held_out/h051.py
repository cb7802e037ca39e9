import numpy as np

SIGHTS = {5: 0.04, 4: 0.04, 8: 0.08}  # key, door, goal


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    known = state.setdefault("known", set())
    visible = set(np.unique(obs[:, :, 0]).tolist()) & SIGHTS.keys()
    discovery = sum(SIGHTS[t] for t in visible - known)
    known |= visible

    bumped = action == 2 and info["agent_pos"] == state.get("pos")
    state["pos"] = info["agent_pos"]

    return (
        reward
        + discovery
        + (0.25 if "unlocked" in info["event_text"] else 0.0)
        - (0.001 if bumped else 0.0)
    ), state
