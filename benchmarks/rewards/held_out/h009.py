LAVA = 9


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Teach hazard awareness alongside the main objective."""
    if info["event_text"] == "stepped in lava":
        return -1.0, state

    if info["is_success"]:
        return reward + 0.25, state

    heading_into_danger = obs[3, 5, 0] == LAVA
    if heading_into_danger:
        return reward, state

    # safe heading
    return reward + 0.03, state
