"""Model-written. The task's reward is sparse, so distance costs too."""


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    return reward - 10 * info["distance_to_target"], state
