GAMMA = 0.99
GOAL = np.array([6, 6])


def potential(info, unlocked):
    if not unlocked:
        return 0.04 if "key" in info["carrying"] else 0.0
    distance = np.abs(GOAL - np.array(info["agent_pos"])).sum()
    return 0.08 + 0.07 * (1.0 - distance / 10.0)


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """F(s, s') = gamma * phi(s') - phi(s)."""
    if "unlocked" in info["event_text"]:
        state["unlocked"] = True

    phi = 0.0 if terminated else potential(info, state.get("unlocked", False))
    shaping = GAMMA * phi - state.get("phi", 0.0)
    state["phi"] = phi
    return reward + float(shaping), state
