GRID = 19
COEF = 0.005


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Reward the increase in map coverage."""
    if "map" not in state:
        state["map"] = np.zeros((GRID, GRID), dtype=bool)

    before = state["map"].mean()
    state["map"][info["agent_pos"]] = True
    gain = state["map"].mean() - before

    return reward + COEF * float(gain), state
