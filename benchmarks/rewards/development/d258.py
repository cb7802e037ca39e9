BLUE_BALL = np.array([6, 2, 0])
BONUS = {"saw key": 0.05, "held key": 0.1, "unlocked": 0.15, "saw target": 0.15}


def observations(obs, info):
    if (obs[..., 0] == 5).any():
        yield "saw key"
    if info["carrying"].endswith("key"):
        yield "held key"
    if info["event_text"].find("unlocked") > 0:
        yield "unlocked"
    if (obs == BLUE_BALL).all(axis=-1).any():
        yield "saw target"


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    fresh = set(observations(obs, info)) - state.keys()
    state.update(dict.fromkeys(fresh, info["step_count"]))
    return reward + sum(BONUS[name] for name in sorted(fresh)), state
