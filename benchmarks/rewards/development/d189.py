SIZE = 19
FORWARD = np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Reward uncovering the map rather than walking over it."""
    if "map" not in state:
        state["map"] = np.zeros((SIZE, SIZE), dtype=bool)

    fx, fy = FORWARD[info["agent_dir"]]
    columns, rows = np.nonzero(obs[:, :, 0])
    xs = info["agent_pos"][0] + fx * (6 - rows) - fy * (columns - 3)
    ys = info["agent_pos"][1] + fy * (6 - rows) + fx * (columns - 3)
    inside = (xs >= 0) & (xs < SIZE) & (ys >= 0) & (ys < SIZE)

    before = state["map"].sum()
    state["map"][xs[inside], ys[inside]] = True
    uncovered = int(state["map"].sum() - before)

    return reward + 0.25 * uncovered / SIZE**2, state
