def outcome(reward, terminated):
    if terminated and reward > 0:
        return "goal"
    if terminated and reward < 0:
        return "lava"
    return "running"


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    result = outcome(reward, terminated)
    if result == "lava":
        # make the failure signal stronger than the default
        return reward - 0.5, state

    column = info["agent_pos"][0]
    if info["event_text"] == "" and column > state.get("column", 1):
        state["column"] = column
        reward += 0.1

    if result == "goal":
        reward += 0.2
    return reward, state
