def reward_fn(obs, action, reward, terminated, truncated, info, state):
    total = 2.0 * reward
    x, y = info["agent_pos"]
    ahead = obs[3, 5, 0]

    # facing east with clear floor ahead means the gap has been found
    if x == 1 and info["agent_dir"] == 0 and ahead == 1:
        total += state.get("gap_prize", 0.1)
        state["gap_prize"] = 0.0

    if x == 3:
        total += state.get("cross_prize", 0.2)
        state["cross_prize"] = 0.0

    if terminated:
        total -= 0.5
    if reward > 0:
        total += 1.0

    return total, state
