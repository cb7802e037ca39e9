SHAPING_BUDGET = 0.1

# share of the budget for each subgoal
SHARES = {"side_door": 0.2, "key": 0.3, "locked_door": 0.5}


def classify(event):
    if event.startswith("opened door"):
        return "locked_door" if "unlocked" in event else "side_door"
    if event.startswith("picked up") and event.endswith("key"):
        return "key"
    return None


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    remaining = state.setdefault("remaining", dict(SHARES))
    percent = remaining.pop(classify(info["event_text"]), 0.0)
    bonus = SHAPING_BUDGET * percent / 100
    return reward + bonus, state
