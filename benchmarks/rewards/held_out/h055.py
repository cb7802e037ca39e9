import re

OPENED = re.compile(r"opened door (?P<colour>\w+)")
PER_DOOR = 0.08
STEP_COST = 0.0005


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    seen = state.setdefault("seen", [])
    shaped = reward - STEP_COST

    if found := OPENED.match(info["event_text"]):
        colour = found["colour"]
        if colour not in seen:
            seen.append(colour)
            shaped += PER_DOOR

    return shaped, state
