LEVELS = (0.0, 1.0, 3.0)  # nothing yet, key found, door unlocked


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    before = state.get("stage", 0)
    stage = before
    if "key" in info["carrying"]:
        stage = max(stage, 1)
    if "unlocked" in info["event_text"]:
        stage = 2
    state["stage"] = stage

    # Terminal states have zero potential by convention.
    phi_next = 0.0 if terminated else LEVELS[stage]
    shaping = phi_next - LEVELS[before]

    return reward + shaping, state
