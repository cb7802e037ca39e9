def reward_fn(obs, action, reward, terminated, truncated, info, state):
    pos = info["agent_pos"]
    gaps = state.setdefault("gaps", set())

    gap_bonus = 0.0
    if 9 in pos and pos not in gaps:
        gaps.add(pos)
        gap_bonus = 0.04

    blocked = -0.002 if action == 2 and pos == state.get("pos") else 0.0
    state["pos"] = pos
    return reward + gap_bonus + blocked, state
