def distance(pos):
    return abs(6 - pos[0]) + abs(6 - pos[1])


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    d = distance(info["agent_pos"])
    bonus = 0.0

    if "key" in info["carrying"] and "key" not in state:
        state["key"] = True
        bonus += 0.15
    if "unlocked" in info["event_text"]:
        state["last_d"] = d
        bonus += 0.25

    # second phase: progress toward the goal
    if "last_d" in state:
        bonus += 0.02 * (state["last_d"] - d)

    return reward + bonus, state
