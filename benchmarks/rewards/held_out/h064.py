import math
from collections import Counter, deque

WINDOW = 8
ENTROPY_COEF = 0.05


def entropy(items):
    n = len(items)
    return -sum(c / n * math.log(c / n) for c in Counter(items).values())


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    # The policy tends to collapse onto "forward" and get stuck against a wall,
    # so favour varied behaviour.
    recent = state.setdefault("recent", deque(maxlen=WINDOW))
    recent.append(int(action))

    diversity = ENTROPY_COEF * entropy(recent)
    return reward + diversity, state
