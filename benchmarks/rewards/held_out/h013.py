def reward_fn(obs, action, reward, terminated, truncated, info, state):
    if terminated and not info["is_success"]:
        return reward - 0.5, state

    # the first few steps are where a fresh policy walks straight into the lava
    alive = 0.04 * 0.5 ** info["step_count"]

    crossed = 0.0
    if info["agent_pos"][0] == 3 and not state.get("crossed"):
        state["crossed"] = True
        crossed = 0.2

    return reward + alive + crossed, state
