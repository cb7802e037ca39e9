"""Model-written. Humanoid-v4's stock reward, also where a suite has replaced `reward`."""


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    return 1.25 * info["x_velocity"] + 5.0 - info["control_cost"], state
