import numpy as np

#            value, times per episode
QUOTAS = {
    "box": (0.04, 2),
    "key": (0.06, 2),
    "unlock": (0.1, 2),
    "ball_seen": (0.07, 1),
}
BALL, BLUE = 6, 2


def triggers(obs, info):
    event = info["event_text"]
    if "opened box" in event:
        yield "box"
    if "picked up" in event and "key" in event:
        yield "key"
    if "unlocked" in event:
        yield "unlock"
    if ((obs[..., 0] == BALL) & (obs[..., 1] == BLUE)).any():
        yield "ball_seen"


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    used = state.setdefault("used", dict.fromkeys(QUOTAS, 0))
    parts = {}
    for name in triggers(obs, info):
        value, limit = QUOTAS[name]
        if used[name] < limit:
            used[name] += 1
            parts[name] = value

    shaping = float(np.clip(sum(parts.values()), 0.0, 0.25))
    return reward + shaping, state, parts
