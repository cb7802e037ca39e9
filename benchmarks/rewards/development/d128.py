def reward_fn(obs, action, reward, terminated, truncated, info, state):
    urgency = 1.0 - 0.5 * info["step_count"] / info["max_steps"]
    prizes = state.setdefault("prizes", {"key": 0.2, "door": 0.3})

    bonus = sum(prizes.pop(word, 0.0) for word in info["event_text"].split())
    shaped = reward + urgency * bonus

    if truncated and not terminated:
        shaped -= 0.5

    return shaped, state
