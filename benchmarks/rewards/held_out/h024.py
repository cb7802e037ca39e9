import numpy as np

DOOR, OPEN = 4, 0

WEIGHTS = {
    "key": 0.15,
    "access": 0.015,
    "time": -0.0005,
}


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    first_key = "key" in info["carrying"] and "key" not in state
    if first_key:
        state["key"] = info["step_count"]

    features = {
        "key": float(first_key),
        # how much of the corridor has been made accessible
        "access": float(np.sum((obs[..., 0] == DOOR) & (obs[..., 2] == OPEN))),
        "time": 1.0,
    }
    terms = {name: WEIGHTS[name] * value for name, value in features.items()}
    return reward + sum(terms.values()), state, terms
