TIME_COST = 0.3
LAVA_COST = 0.2


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    # the level is tiny, so there is no excuse for dawdling
    shaped = reward - TIME_COST

    if info["event_text"] == "stepped in lava":
        shaped -= LAVA_COST

    return shaped, state
