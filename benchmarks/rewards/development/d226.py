def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """
    Stages: 0 find the key, 1 unlock, 2 put the key down, 3 take the ball.
    The stage only moves forwards.
    """
    stage = state.get("stage", 0)
    event = info["event_text"]
    bonus = 0.0

    if stage == 0 and event.startswith("picked up"):
        stage, bonus = 1, 0.15
    elif stage == 1 and "unlocked" in event:
        stage, bonus = 2, 0.25
    elif stage >= 2 and event.startswith("dropped"):
        stage, bonus = 3, 0.1

    state["stage"] = stage
    return reward + bonus, state
