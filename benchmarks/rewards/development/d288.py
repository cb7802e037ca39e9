PER_TILE = 0.005


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """The rooms form a chain, so depth from the start is a proxy for progress."""
    x, y = info["agent_pos"]
    depth = state.setdefault("depth", {(x, y): 0})

    around = [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]
    options = [depth[n] + 1 for n in around if n in depth]
    if (x, y) in depth:
        options.append(depth[x, y])
    depth[x, y] = min(options)

    record = state.get("record", 0)
    state["record"] = max(record, depth[x, y])
    return reward + PER_TILE * (state["record"] - record), state
