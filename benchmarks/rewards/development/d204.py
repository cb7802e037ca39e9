PER_TILE = 0.005


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    x, y = info["agent_pos"]
    left, right, top, bottom = state.get("box", (x, x, y, y))
    box = (min(left, x), max(right, x), min(top, y), max(bottom, y))
    state["box"] = box

    growth = (box[1] - box[0] + box[3] - box[2]) - (right - left + bottom - top)
    unused_action = action in (3, 4, 6)
    return reward + PER_TILE * growth - 0.0005 * unused_action, state
