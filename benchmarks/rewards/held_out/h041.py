# the last stretch of the right-hand room, above the goal at (6, 6)
APPROACH = [[6, y] for y in (3, 4, 5)]

BONUS = {"key": 0.15, "door": 0.2, "approach": 0.1}


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    checks = {
        "key": info["carrying"] == "yellow key",
        "door": "unlocked" in info["event_text"],
        "approach": info["agent_pos"] in APPROACH,
    }
    new = [name for name, ok in checks.items() if ok and name not in state]
    state.update(dict.fromkeys(new, True))

    return reward + sum(BONUS[name] for name in new), state
