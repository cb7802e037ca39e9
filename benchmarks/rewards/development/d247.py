BUDGET = 0.2  # for all shaping together
SHARE_PERCENT = {"opened box": 0.1, "picked up": 0.1, "unlocked": 0.3}
LIMIT = 2  # two boxes, two keys, two locks


def payout(name):
    return BUDGET * SHARE_PERCENT[name] / 100.0


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    event = info["event_text"]
    for name in SHARE_PERCENT:
        if name in event and state.get(name, 0) < LIMIT:
            state[name] = state.get(name, 0) + 1
            reward += payout(name)
    return reward, state
