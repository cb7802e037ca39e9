"""The paper's triggers (§3.4, §9.4, Table 16), as pure functions of a probe's curve."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from rewardlab.engine.outcomes import Point, Trigger
from rewardlab.engine.spec import Thresholds
from rewardlab.engine.tasks.brief import TaskBrief

FEWEST_FOR_A_TREND = 10


@dataclass(frozen=True)
class Probe:
    """What a trigger looks at."""

    curve: Sequence[Point]
    success: float
    """0 where the task has no success signal."""
    earned: float
    """Mean return per episode, in units of the task's scale."""
    earned_name: str
    limits: Thresholds


Verdict = tuple[bool | None, str]
"""Whether the trigger fired (None: it doesn't apply), and the figures or the reason."""


def reward_hacking(probe: Probe) -> Verdict:
    return _all(
        _above(probe.earned_name, probe.earned, probe.limits.hacking_return),
        _below("success", probe.success, probe.limits.hacking_success),
    )


def weak_shaping(probe: Probe) -> Verdict:
    name, earned = probe.earned_name, probe.earned
    if probe.limits.shaping_only and earned < 0:  # Shaping that only charges can be strong too.
        name, earned = f"|{name}|", -earned
    return _all(
        _below(name, earned, probe.limits.weak_return),
        _below("success", probe.success, probe.limits.weak_success),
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
        band = _above("success", probe.success, limits.plateau_low)
    else:
        band = _below("success", probe.success, limits.plateau_high)
    return _all(band, _below("gain", gain, limits.plateau_gain))


def return_declining(probe: Probe) -> Verdict:
    return _trend(probe, lambda change: _below("change", change, -probe.limits.declining))


def return_stagnated(probe: Probe) -> Verdict:
    return _trend(probe, lambda change: _below("|change|", abs(change), probe.limits.stagnated))


def _trend(probe: Probe, judge: Callable[[float], tuple[bool, str]]) -> Verdict:
    """The task's return in the second half of the episodes, against the first half."""
    last = probe.curve[-1]
    if last.episodes < FEWEST_FOR_A_TREND:
        return None, f"needs {FEWEST_FOR_A_TREND} episodes, has {last.episodes}"
    first = _total_by(probe.curve, "return_sum", last.episodes / 2)
    gain = last.return_sum - 2 * first
    # Against the first half's size: the paper's ratio would turn over for negative returns.
    return judge(gain / abs(first) if first else math.copysign(math.inf, gain) if gain else 0)


class Rule(NamedTuple):
    judge: Callable[[Probe], Verdict]
    needs_success: bool
    """It is for tasks with a success signal. Otherwise it is for those without one."""
    meaning: str


TRIGGERS = {
    "reward hacking": Rule(
        reward_hacking, True, "The agent collects reward without solving the task."
    ),
    "weak shaping": Rule(weak_shaping, True, "The shaping pays too little to guide exploration."),
    "plateau": Rule(plateau, True, "Success has stopped rising, perhaps in a local optimum."),
    "return declining": Rule(
        return_declining, False, "The task's return is falling, so the shaping may pull against it."
    ),
    "return stagnated": Rule(
        return_stagnated,
        False,
        "The task's return is flat, so the shaping may give too little signal.",
    ),
}


def diagnose(curve: Sequence[Point], task: TaskBrief, limits: Thresholds) -> tuple[Trigger, ...]:
    """Every trigger's state at the end of `curve`."""
    triggers = []
    for name, rule in TRIGGERS.items():
        fired: bool | None = None
        if name in limits.off:
            detail = "it is switched off"
        elif rule.needs_success != (task.has_success or limits.misfire):
            detail = f"the task has {'a' if task.has_success else 'no'} success signal"
        elif not curve:
            detail = "no training yet"
        else:
            fired, detail = rule.judge(_read(curve, task, limits))
        state: Any = "not applicable" if fired is None else "fired" if fired else "clear"
        triggers.append(Trigger(name=name, state=state, detail=detail, meaning=rule.meaning))
    return tuple(triggers)


def _read(curve: Sequence[Point], task: TaskBrief, limits: Thresholds) -> Probe:
    last = curve[-1]
    earned, name = last.shaped_return, "return"
    if limits.shaping_only:
        earned, name = (earned - last.task_return) / task.reward_scale, "shaping"
    return Probe(curve, last.success_rate or 0, earned, name, limits)


def _total_by(curve: Sequence[Point], field: str, episodes: float) -> float:
    """A running total's value once so many episodes had ended."""
    totals = [(0, 0.0), *((point.episodes, float(getattr(point, field))) for point in curve)]
    for (start, before), (end, after) in pairwise(totals):
        if start < episodes <= end:
            return before + (after - before) * (episodes - start) / (end - start)
    return 0.0


def _above(name: str, value: float, limit: float) -> tuple[bool, str]:
    return value > limit, f"{name} {value:.2f} {'>' if value > limit else '≤'} {limit:g}"


def _below(name: str, value: float, limit: float) -> tuple[bool, str]:
    return value < limit, f"{name} {value:.2f} {'<' if value < limit else '≥'} {limit:g}"


def _all(*conditions: tuple[bool, str]) -> Verdict:
    return all(holds for holds, _ in conditions), ", ".join(text for _, text in conditions)
