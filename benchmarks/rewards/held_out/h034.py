def reward_fn(obs, action, reward, terminated, truncated, info, state):
    ev = info["event_text"]
    bonus = 0.0

    if ev.startswith("opened box"):
        bonus += 0.05

    if ev.startswith("picked up") and ev.endswith("key"):
        colour = ev.split()[2]
        if colour not in state:
            state[colour] = True
            bonus += 0.06

    if ev.startswith("opened door") and "unlocked" in ev:
        bonus += 0.1

    return reward + bonus, state
