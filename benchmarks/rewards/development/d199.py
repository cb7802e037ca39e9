def reward_fn(obs, action, reward, terminated, truncated, info, state):
    visits = state.setdefault("visits", {})
    pos = info["agent_pos"]
    visits[pos] = visits.get(pos, 0) + 1

    terms = {
        "time": 0.001,
        "revisit": 0.002 if visits[pos] > 3 else 0.0,
        "task": reward,
    }
    total = -sum(terms.values())
    return total, state
