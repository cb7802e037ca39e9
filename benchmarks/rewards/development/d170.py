EXPLORE_CAP = 0.03


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    visited = state.setdefault("visited", set())
    fresh = info["agent_pos"] not in visited
    visited.add(info["agent_pos"])

    explore = 0.04 * fresh / len(visited)
    explore = max(explore, EXPLORE_CAP)

    milestone = 0.0
    if info["carrying"] == "yellow key" and not state.get("key"):
        state["key"] = True
        milestone = 0.15
    elif "unlocked" in info["event_text"]:
        milestone = 0.25

    return reward + explore + milestone, state
