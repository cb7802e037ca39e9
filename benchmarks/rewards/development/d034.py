def reward_fn(obs, action, reward, terminated, truncated, info, state):
    carrying = info["carrying"]
    rewarded = state.setdefault("rewarded", set())
    shaped = reward

    # first time holding each useful object
    if "key" in carrying or "ball" in carrying and carrying not in rewarded:
        rewarded.add(carrying)
        shaped += 0.1

    if "unlocked" in info["event_text"]:
        shaped += 0.25

    return shaped, state
