def reward_fn(obs, action, reward, terminated, truncated, info, state):
    if terminated:
        return reward + 1.0, state

    x, y = info["agent_pos"]
    in_gap = x == 9 or y == 9
    gaps = state.setdefault("gaps", [])

    if in_gap and (x, y) not in gaps:
        gaps.append((x, y))
        return reward + 0.06, state

    return reward - 0.0005, state
