RULES = (
    # required words, bonus
    ({"picked", "key"}, 0.15),
    ({"door", "unlocked"}, 0.3),
)


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    words = set(info["event_text"].lower().split())
    fired = state.setdefault("fired", set())

    bonus = 0.0
    for index, (required, value) in enumerate(RULES):
        if index not in fired and required <= words:
            fired.add(index)
            bonus += value

    return reward + bonus, state
