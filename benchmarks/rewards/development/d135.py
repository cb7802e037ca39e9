import numpy as np

GAMMA = 0.99


def closeness(obs):
    hits = np.argwhere(obs[:, :, 0] == 8)
    if not len(hits):
        return 0.0
    return 0.4 / (1.0 + 0.3 * np.linalg.norm(hits[0] - (3, 6)))


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    phi = 0.0 if terminated or truncated else closeness(obs)
    shaped = reward + GAMMA * phi - state.get("phi", 0.0)
    return float(shaped), {"phi": phi}
