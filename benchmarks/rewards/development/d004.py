import numpy as np


def openness(obs):
    return float(np.mean(obs[:, :, 0] == 1))


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    shaped = reward

    # prefer headings that lead somewhere to staring at walls
    shaped += 0.05 * openness(obs)

    if (obs[:, :, 0] == 8).any() and not state.get("spotted"):
        state["spotted"] = True
        shaped += 0.1
    return shaped, state
