"""The paper's triggers (§3.4, §9.4, Table 16)."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise

from rewardlab.engine.diagnosis.triggers.rule import Probe, Rule, Verdict, above, all_of, below
from rewardlab.engine.outcomes import Point

FEWEST_FOR_A_TREND = 10


def reward_hacking(probe: Probe) -> Verdict:
    return all_of(
        above(probe.earned_name, probe.earned, probe.limits.hacking_return),
        below("success", probe.success, probe.limits.hacking_success),
    )


def weak_shaping(probe: Probe) -> Verdict:
    name, earned = probe.earned_name, probe.earned
    if probe.limits.shaping_only and earned < 0:  # Shaping that only charges can be strong too.
        name, earned = f"|{name}|", -earned
    return all_of(
        below(name, earned, probe.limits.weak_return),
        below("success", probe.success, probe.limits.weak_success),
    )


def plateau(probe: Probe) -> Verdict:
    limits, episodes = probe.limits, probe.curve[-1].episodes
    if episodes <= limits.plateau_episodes:
        return None, f"needs over {limits.plateau_episodes:,} episodes, has {episodes:,}"
    half, three_quarters, end = (
        _total_by(probe.curve, "successes", episodes * share) for share in (0.5, 0.75, 1)
    )
    gain = ((end - three_quarters) - (three_quarters - half)) / (episodes / 4)
    if probe.success <= limits.plateau_low:
        band = above("success", probe.success, limits.plateau_low)
    else:
        band = below("success", probe.success, limits.plateau_high)
    return all_of(band, below("gain", gain, limits.plateau_gain))


def return_declining(probe: Probe) -> Verdict:
    return _trend(probe, lambda change: below("change", change, -probe.limits.declining))


def return_stagnated(probe: Probe) -> Verdict:
    return _trend(probe, lambda change: below("|change|", abs(change), probe.limits.stagnated))


def _trend(probe: Probe, judge: Callable[[float], tuple[bool, str]]) -> Verdict:
    """The task's return in the second half of the episodes, against the first half."""
    last = probe.curve[-1]
    if last.episodes < FEWEST_FOR_A_TREND:
        return None, f"needs {FEWEST_FOR_A_TREND} episodes, has {last.episodes}"
    first = _total_by(probe.curve, "return_sum", last.episodes / 2)
    gain = last.return_sum - 2 * first
    # Against the first half's size: the paper's ratio would turn over for negative returns.
    return judge(gain / abs(first) if first else math.copysign(math.inf, gain) if gain else 0)


def _total_by(curve: Sequence[Point], field: str, episodes: float) -> float:
    """A running total's value once so many episodes had ended."""
    totals = [(0, 0.0), *((point.episodes, float(getattr(point, field))) for point in curve)]
    for (start, before), (end, after) in pairwise(totals):
        if start < episodes <= end:
            return before + (after - before) * (episodes - start) / (end - start)
    return 0.0


RULES = (
    Rule(
        "reward hacking",
        reward_hacking,
        "The agent collects reward without solving the task.",
        success_signal=True,
    ),
    Rule(
        "weak shaping",
        weak_shaping,
        "The shaping pays too little to guide exploration.",
        success_signal=True,
    ),
    Rule(
        "plateau",
        plateau,
        "Success has stopped rising, perhaps in a local optimum.",
        success_signal=True,
    ),
    Rule(
        "return declining",
        return_declining,
        "The task's return is falling, so the shaping may pull against it.",
        success_signal=False,
    ),
    Rule(
        "return stagnated",
        return_stagnated,
        "The task's return is flat, so the shaping may give too little signal.",
        success_signal=False,
    ),
)
