"""Model-written. Tilting costs a little, and falling costs more."""


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    return reward - 2 * float(obs[1]) ** 2 - 5 * terminated, state
