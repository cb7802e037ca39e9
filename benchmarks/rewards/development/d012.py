def reward_fn(obs, action, reward, terminated, truncated, info, state):
    try:
        held = int(obs[3, 6, 0])
        ahead = int(obs[3, 5, 0])
    except (IndexError, TypeError):
        return reward, state

    bonus = 0.0
    if held == 5 and state.get("key") is None:
        state["key"] = True
        bonus += 0.2
    # standing before the ball with empty hands
    if ahead == 6 and held == 1 and state.get("ready") is None:
        state["ready"] = True
        bonus += 0.3
    return reward + bonus, state
