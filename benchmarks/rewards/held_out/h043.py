import numpy as np

AGENT = np.array([3, 6])


def nearest_locked_door(obs):
    cells = np.argwhere((obs[..., 0] == 4) & (obs[..., 2] == 2))
    return int(np.abs(cells - AGENT).sum(axis=1).min())


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    shaped = reward
    if "opened box" in info["event_text"]:
        shaped += 0.08

    if "unlocked" in info["event_text"]:
        state["unlocked"] = True
        shaped += 0.2

    # with a key in hand, pay for each new closest approach to a locked door
    if "key" in info["carrying"] and not state.get("unlocked"):
        distance = nearest_locked_door(obs)
        best = state.get("best", distance)
        shaped += 0.02 * max(0, best - distance)
        state["best"] = min(best, distance)

    return shaped, state
