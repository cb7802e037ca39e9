OUTCOME = {"goal": 0.5, "timeout": -0.1, "lava": -0.6, "running": 0.0}


def outcome(terminated, truncated, info):
    if info.get("is_success", False):
        return "goal"
    if terminated:
        return "lava"
    return "timeout" if truncated else "running"


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    result = outcome(terminated, truncated, info)
    rows = state.setdefault("rows", {1})

    scouting = 0.0
    if result == "running" and info["agent_pos"][1] not in rows:
        rows.add(info["agent_pos"][1])
        scouting = 0.05

    return reward + OUTCOME[result] + scouting, state
