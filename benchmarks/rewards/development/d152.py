ANNEAL = 0.01


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    # let the guidance fade as the episode goes on
    weight = ANNEAL ** (1 + info["step_count"])

    bonus = 0.0
    if "key" in info["carrying"] and "key" not in state:
        state["key"] = True
        bonus += 0.2
    if "unlocked" in info["event_text"]:
        bonus += 0.3

    return reward + weight * bonus, state
