STEP_COST = 0.005
BUMP_COST = 0.01
BASELINE = 0.03


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    cost = STEP_COST
    if action == 2 and info["agent_pos"] == state.get("pos"):
        cost += BUMP_COST
    state["pos"] = info["agent_pos"]

    # centre the shaping to help the critic
    shaping = BASELINE - cost
    return reward + shaping, state
