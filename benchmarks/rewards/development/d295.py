GAMMA = 0.99


def phi(info, unlocked):
    x, y = info["agent_pos"]
    if unlocked:
        return 0.3 + 0.02 * (10 - (6 - x) - (6 - y))
    return 0.15 if info["carrying"] != "nothing" else 0.0


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    unlocked = state.get("unlocked", False) or "unlocked" in info["event_text"]
    new = 0.0 if terminated or truncated else phi(info, unlocked)
    old = state.get("phi", 0.0)

    shaping = GAMMA * new - old
    return reward + shaping, {"phi": new, "unlocked": unlocked}
