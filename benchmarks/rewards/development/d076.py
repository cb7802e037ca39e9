def reward_fn(obs, action, reward, terminated, truncated, info, state):
    verb, *_ = info["event_text"].split() or [None]
    sign = {"opened": 1, "closed": -1}.get(verb, 0)
    bonus = 0.08 * sign
    if verb == "reached":
        bonus += 0.5
    return reward + bonus, state
