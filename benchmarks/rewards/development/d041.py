def open_doors(obs):
    return int(((obs[:, :, 0] == 4) & (obs[:, :, 2] == 0)).sum())


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Read door progress straight from the observation."""
    count = open_doors(obs)
    newly_open = max(0, count - state.get("count", 0))
    state["count"] = count

    doors = 0.1 * newly_open
    return reward + doors - 0.0005, state
