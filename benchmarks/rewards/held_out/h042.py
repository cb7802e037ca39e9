COST_BY_STAGE = [0.001, 0.0008, 0.0005, 0.0002]
STAGE_BONUS = 0.1


def stage_of(info):
    if "unlocked" in info["event_text"]:
        return 3
    return {"key": 2, "ball": 1}.get(info["carrying"].split()[-1], 0)


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    old = state.get("stage", 0)
    new = max(old, stage_of(info))
    state["stage"] = new

    return reward + STAGE_BONUS * (new - old) - COST_BY_STAGE[new], state
