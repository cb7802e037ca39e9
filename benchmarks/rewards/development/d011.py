LAVA = 9
CAUTION = 0.03


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    if "lava" in info["event_text"]:
        return -1.0, state

    shaped = reward
    # teach the agent to keep a safe heading
    if obs[3, 5, 0] != LAVA:
        shaped += CAUTION

    return shaped, state
