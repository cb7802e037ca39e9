# Each subgoal is valued as a rate per step of the episode budget.
RATES = {"ball": 1.8e-4, "key": 2.5e-4, "unlocked)": 4e-4}


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    tail = info["event_text"].rsplit(" ", 1)[-1]
    claimed = state.get("claimed", frozenset())

    if tail in RATES and tail not in claimed:
        reward += RATES[tail] * info["max_steps"]
        claimed = claimed | {tail}

    return reward, {"claimed": claimed}
