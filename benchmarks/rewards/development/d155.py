STATS = {"episodes": 0, "keys": 0, "doors": 0, "wins": 0}


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    shaped = reward
    mask = state.get("mask", 0)

    if info["carrying"] == "yellow key" and not mask & 1:
        mask |= 1
        STATS["keys"] += 1
        shaped += 0.2
    if info["event_text"].startswith("opened door") and not mask & 2:
        mask |= 2
        STATS["doors"] += 1
        shaped += 0.3
    state["mask"] = mask

    if terminated or truncated:
        STATS["episodes"] += 1
        STATS["wins"] += info["is_success"]
    return shaped, state
