from enum import IntEnum


class Stage(IntEnum):
    FIND_KEY = 0
    OPEN_DOOR = 1
    CROSS = 2
    REACH_GOAL = 3


STAGE_REWARD = {
    Stage.FIND_KEY: 0.0,
    Stage.OPEN_DOOR: 0.002,
    Stage.CROSS: 0.004,
    Stage.REACH_GOAL: 0.006,
}
BASELINE = 0.007


def current_stage(info, unlocked):
    """Work out how far through the task the agent is."""
    pos = info.get("agent_pos") or (0, 0)
    if unlocked and pos[0] >= 3:
        return Stage.REACH_GOAL
    if unlocked:
        return Stage.CROSS
    if "key" in str(info.get("carrying", "")):
        return Stage.OPEN_DOOR
    return Stage.FIND_KEY


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Dense reward that rises with each stage of the task."""
    if "unlocked" in info.get("event_text", ""):
        state["unlocked"] = True

    stage = current_stage(info, state.get("unlocked", False))

    shaped = 3.0 * reward
    shaped += STAGE_REWARD[stage]
    shaped -= BASELINE

    if stage > state.get("furthest", Stage.FIND_KEY):
        shaped += 0.2
        state["furthest"] = stage

    if info.get("is_success"):
        shaped += 1.0

    return shaped, state
