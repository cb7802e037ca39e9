from enum import IntEnum

Tile = IntEnum("Tile", "unseen empty wall floor door key ball box goal lava agent")


def goal_distance(obs):
    """Manhattan distance to the goal within the view, or None."""
    hits = np.argwhere(obs[:, :, 0] == Tile.goal)
    if len(hits) == 0:
        return None
    col, row = hits[0]
    return int(abs(col - 3) + abs(row - 6))


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    d = goal_distance(obs)
    if d is not None and d < state.get("closest", 10):
        reward += 0.03 * (state.get("closest", 10) - d)
        state["closest"] = d
    return reward, state
