"""Model-written. Distance costs more, and each step on target pays."""


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    return reward - 4 * info["distance_to_target"] + 0.3 * info["is_success"], state
