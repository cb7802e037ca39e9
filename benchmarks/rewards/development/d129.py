def reward_fn(obs, action, reward, terminated, truncated, info, state):
    done = state.setdefault("done", set())
    bonus = state.get("bonus", 0.0)
    event = info["event_text"]

    for word, value in (("ball", 0.05), ("key", 0.1), ("unlocked", 0.2)):
        if word in event and word not in done:
            done.add(word)
            bonus += value

    state["bonus"] = bonus
    return reward + bonus, state
