from contextlib import suppress


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    colours = state.setdefault("key_colours", set())
    terms = dict(task=reward, box=0.0, key=0.0, door=0.0)

    if info["event_text"].startswith("opened box"):
        terms["box"] = 0.05

    item = info["carrying"]
    with suppress(AttributeError):  # hands may be empty
        if item.type == "key" and item.color not in colours:
            colours.add(item.color)
            terms["key"] = 0.1

    if "unlocked" in info["event_text"]:
        terms["door"] = 0.12

    return sum(terms.values()), state, terms
