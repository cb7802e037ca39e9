STEP_COST = 0.002
LAVA_PENALTY = 0.3
EARLY_FINISH = 8.0


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    shaped = reward - STEP_COST
    if info["event_text"] == "stepped in lava":
        shaped -= LAVA_PENALTY

    # short episodes are good episodes
    if terminated or truncated:
        shaped += EARLY_FINISH / info["step_count"]

    return shaped, state
