import zlib

CEILING = 0.3
HALF_WAY = 10


def curve(n):
    return CEILING * n / (n + HALF_WAY)


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    """Task-agnostic curiosity over distinct observations."""
    views = state.setdefault("views", set())
    before = len(views)
    views.add(zlib.crc32(obs.tobytes()))

    curiosity = curve(len(views)) - curve(before)
    return reward + curiosity, state, {"task": reward, "curiosity": curiosity}
