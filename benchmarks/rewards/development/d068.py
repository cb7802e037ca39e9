def reward_fn(obs, action, reward, terminated, truncated, info, state):
    shaped = reward
    ahead = int(obs[3, 5, 0])

    # prefer headings that do not lead into danger
    if ahead not in (2, 9):
        shaped += 0.04

    if "lava" in info["event_text"]:
        shaped -= 0.5

    return shaped, state
