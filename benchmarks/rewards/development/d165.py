def reward_fn(obs, action, reward, terminated, truncated, info, state):
    words = info["event_text"].split()
    colours = state.setdefault("key_colours", set())
    bonus = 0.0

    if words[:2] == ["opened", "box"]:
        bonus = 0.05
    elif words[:1] == ["picked"] and words[-1] == "key" and words[2] not in colours:
        colours.add(words[2])
        bonus = 0.08
    elif words[-1:] == ["unlocked)"]:
        colour = words[2].strip("()")
        if colour in colours:
            bonus = 0.2

    return reward + bonus, state
