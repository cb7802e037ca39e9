from collections import Counter

BETA = 0.03
MIN_BONUS = 0.02


def novelty(count):
    # the usual 1/sqrt(N) schedule, kept in a numerically useful range
    return max(MIN_BONUS, BETA / count**0.5)


def reward_fn(obs, action, reward, terminated, truncated, info, state):
    counts = state.setdefault("counts", Counter())
    cell = info["agent_pos"]
    counts[cell] += 1

    intrinsic = novelty(counts[cell])
    parts = {"extrinsic": reward, "intrinsic": intrinsic}
    return reward + intrinsic, state, parts
