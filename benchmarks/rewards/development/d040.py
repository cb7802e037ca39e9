SCALE = 0.02


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    goal = info.get("goal_pos")
    if goal is None:
        return reward, state

    x, y = info["agent_pos"]
    d = abs(goal[0] - x) + abs(goal[1] - y)
    progress = state.get("d", d) - d
    state["d"] = d
    return reward + SCALE * progress, state
