def stage_of(info, unlocked):
    if not unlocked:
        return int("key" in info["carrying"])
    if info["agent_pos"][0] <= 5:
        return 2
    return 4 if info["carrying"] == "nothing" else 3


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    # diagnostics
    histogram = state.setdefault("actions", [0] * 7)
    histogram[action] += 1
    state["turn_share"] = (histogram[0] + histogram[1]) / sum(histogram)

    state["unlocked"] = state.get("unlocked", False) or "unlocked" in info["event_text"]
    best = state.get("best", 0)
    state["best"] = max(best, stage_of(info, state["unlocked"]))

    return reward + 0.1 * (state["best"] - best), state
