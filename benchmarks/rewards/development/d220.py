from collections import Counter, deque

BETA = 0.04
NAVIGATION = (0, 1, 2)


def entropy(actions):
    n = len(actions)
    return -sum(k / n * math.log(k / n) for k in Counter(actions).values())


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Early policies collapse onto one action; keep the behaviour varied."""
    recent = state.setdefault("recent", deque(maxlen=12))
    if action in NAVIGATION:
        recent.append(int(action))

    diversity = BETA * entropy(recent) if recent else 0.0

    return reward + diversity, state, {"task": reward, "diversity": diversity}
