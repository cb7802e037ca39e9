import math

TAU = 0.15  # shaping fades over the early part of an episode
BONUSES = {"ball": 0.1, "key": 0.2, "unlocked)": 0.3}


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    words = info["event_text"].split()
    if not words or words[-1] in state:
        return reward, state

    state[words[-1]] = True
    fade = math.exp(-info["step_count"] / TAU)
    return reward + fade * BONUSES.get(words[-1], 0.0), state
