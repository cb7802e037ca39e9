"""Model-written. Ant-v4's stock reward, also where a suite has replaced `reward`."""


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    return info["x_velocity"] + 1.0 - info["control_cost"], state
