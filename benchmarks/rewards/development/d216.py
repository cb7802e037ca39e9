PER_TILE = 0.008


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Reward spreading out: the half-perimeter of the area walked so far."""
    x, y = info["agent_pos"]
    x0, x1, y0, y1 = state.get("box", (x, x, y, y))
    old = (x1 - x0) + (y1 - y0)

    x0, x1, y0, y1 = min(x0, x), max(x1, x), min(y0, y), max(y1, y)
    state["box"] = (x0, x1, y0, y1)
    growth = (x1 - x0) + (y1 - y0) - old

    return reward + PER_TILE * growth, state
