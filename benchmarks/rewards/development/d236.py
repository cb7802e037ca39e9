import math

MAX_BONUS = 0.3
IMPORTANCE = {"opened door": 0.5, "picked up": 1.0, "unlocked": 2.0}


def squash(z):
    """Keep the shaping term bounded, however the importances are tuned."""
    return 1.0 / (1.0 + math.exp(-z))


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    score = 0.0
    for phrase, importance in IMPORTANCE.items():
        if phrase in info["event_text"] and not state.get(phrase):
            state[phrase] = True
            score += importance

    return reward + MAX_BONUS * squash(score), state
