def phi(obs):
    goal_cells = obs[:, :, 0] == 8
    if not goal_cells.any():
        return 0.0
    # better still when it is dead ahead
    return 0.12 if goal_cells[3].any() else 0.06


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    previous = state.get("phi", 0.0)
    current = previous if terminated else phi(obs)
    state["phi"] = current
    return reward + current - previous, state
