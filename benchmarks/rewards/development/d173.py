GOAL = (3, 3)


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    if info["event_text"] == "stepped in lava":
        return -0.8, state

    distance = math.dist(info["agent_pos"], GOAL)
    last = state.get("distance", math.dist((1, 1), GOAL))
    state["distance"] = distance

    progress = abs(last - distance)
    return reward + 0.15 * progress, state
