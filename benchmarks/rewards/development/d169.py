LAVA = 9
MAX_WARNINGS = 3


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    if "lava" in info["event_text"]:
        return -1.0, state

    shaped = reward
    if obs[3][5][0] == LAVA and state.get("warnings", 0) < MAX_WARNINGS:
        state["warnings"] = state.get("warnings", 0) + 1
        shaped -= 0.01

    if info["agent_pos"][0] >= 2 and not state.get("in_gap"):
        state["in_gap"] = True
        shaped += 0.25
    return shaped, state
