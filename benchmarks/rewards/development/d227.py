def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Subgoal bonuses are an advance, kept only if the episode is finished."""
    advances = state.setdefault("advances", {})
    owed_before = sum(advances.values())

    if info["carrying"] != "nothing":
        advances["key"] = 0.2
    if info["event_text"].startswith("opened"):
        advances["door"] = 0.25

    owed = sum(advances.values())
    shaped = reward + owed - owed_before
    if truncated and not info["is_success"]:
        shaped -= owed

    return shaped, state
