from collections import Counter


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    counts = state.setdefault("counts", Counter())
    verb = info["event_text"].partition(" ")[0]

    bonus = 0.0
    if verb in {"picked", "opened"}:
        # interacting with things is good, though the novelty wears off
        bonus = 0.1 * 0.2 ** counts[verb]
        counts[verb] += 1

    return reward + bonus, state
