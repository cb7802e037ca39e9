def reward_fn(obs, action, reward, terminated, truncated, info, state):
    shaped = reward - 0.004

    # keep moving
    if action == 2 and info["agent_pos"] != state.get("pos"):
        shaped += 0.003
    state["pos"] = info["agent_pos"]

    if not state.get("spotted") and (obs[..., 0] == 8).any():
        state["spotted"] = True
        shaped += 0.15

    return shaped + 0.5 * info["is_success"], state
