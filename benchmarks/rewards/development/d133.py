def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Curiosity about events: anything new is interesting."""
    history = state.get("history", ("",))
    event = info["event_text"]

    if event not in history:
        reward += 0.08
        history += (event,)

    if info["is_success"]:
        reward += 1.0

    return reward, {"history": history}
