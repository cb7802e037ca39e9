EPISODES = 0
SOLVED = 0


def score(info, state):
    if "unlocked" in info["event_text"]:
        state["open"] = True
    if state.get("open"):
        x, y = info["agent_pos"]
        return 0.3 + 0.02 * (x + y - 2)
    return 0.12 if "key" in info["carrying"] else 0.0


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    global EPISODES, SOLVED
    if terminated or truncated:
        EPISODES += 1
        SOLVED += int(info["is_success"])

    best = state.get("best", 0.0)
    gain = max(0.0, score(info, state) - best)
    state["best"] = best + gain

    return reward + gain, state
