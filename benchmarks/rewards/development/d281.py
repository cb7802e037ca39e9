LAVA = 9
FORWARD = 2
RESTRAINT = 0.04
BURN = -0.5


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Teach both sides of the decision at the lava's edge."""
    if info["event_text"] == "stepped in lava":
        return BURN, state

    shaped = reward
    if obs[3, 5, 0] == LAVA and action != FORWARD:
        shaped += RESTRAINT

    if info["agent_pos"][0] == 2 and not state.get("found_gap"):
        state["found_gap"] = True
        shaped += 0.2

    return shaped, state
