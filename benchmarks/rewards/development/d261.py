import math

URGENCY = 0.001


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    # Log barrier: almost free early on, firmer as the deadline nears.
    time_left = 1.0 - info["step_count"] / info["max_steps"]
    shaped = reward + URGENCY * math.log(time_left)

    for phrase, value in (("picked up", 0.2), ("unlocked", 0.3)):
        if phrase in info["event_text"] and phrase not in state:
            state[phrase] = True
            shaped += value

    return shaped, state
