def goal_range(obs):
    cells = np.argwhere(obs[:, :, 0] == 8)
    if len(cells) == 0:
        return None
    column, row = cells[0]
    return int(abs(column - 3) + (6 - row))


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    closest = state.get("closest", 10)
    d = goal_range(obs)
    if d is None or d >= closest:
        return reward, state

    state["closest"] = d
    return reward + 0.02 * (closest - d), state
