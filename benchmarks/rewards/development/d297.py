INITIAL_COST = 0.01
FADE_STEPS = 30
SUBGOALS = (("picked up", "ball", 0.1), ("picked up", "key", 0.15), ("opened", "unlocked)", 0.25))


def step_cost(t):
    """Hurry the opening moves, then ease off so that exploration isn't punished."""
    return INITIAL_COST * (1.0 - t / FADE_STEPS)


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event = info["event_text"]
    shaped = reward - step_cost(info["step_count"])

    for start, end, value in SUBGOALS:
        if event.startswith(start) and event.endswith(end) and end not in state:
            state[end] = True
            shaped += value

    return shaped, state
