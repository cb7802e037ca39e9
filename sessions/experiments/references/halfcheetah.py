"""Model-written. Pitching over costs, since a cheetah on its back is slow."""


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    return reward - 0.5 * max(abs(float(obs[1])) - 0.5, 0.0), state
