GOAL_X, GOAL_Y = 3, 3


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    x, y = info["agent_pos"]
    shaped = reward

    if info["carrying"] != "nothing" and "key" not in state:
        state["key"] = True
        shaped += 0.15
    if "unlocked" in info["event_text"]:
        state["open"] = True
        shaped += 0.2

    # With the door open, reward the change in distance to the goal.
    if state.get("open"):
        dist = abs(GOAL_X - x) + abs(GOAL_Y - y)
        prev_dist = state.setdefault("prev_dist", dist)
        shaped += 0.04 * (prev_dist - dist)

    return shaped, state
