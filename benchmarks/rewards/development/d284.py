LAVA = 9
HAZARD = 0.45
DEATH = 0.3
NEIGHBOURS = ((3, 5), (2, 6), (4, 6))  # ahead, left, right


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Safety shaping: keep a margin from the lava, not just out of it."""
    if info["event_text"] == "stepped in lava":
        return reward - DEATH, state

    touching = sum(int(obs[c, r, 0] == LAVA) for c, r in NEIGHBOURS)
    risk = HAZARD * touching

    return reward - risk, state, {"task": reward, "risk": -risk}
