"""The paper's three triggers (§3.4, Table 16), as pure functions of a probe's curve."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from rewardlab.engine.outcomes import Point, Trigger
from rewardlab.engine.spec import Thresholds
from rewardlab.engine.tasks.brief import TaskBrief


@dataclass(frozen=True)
class Probe:
    """What a trigger looks at."""

    curve: Sequence[Point]
    success: float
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
    return _all(
        _below(probe.earned_name, probe.earned, probe.limits.weak_return),
        _below("success", probe.success, probe.limits.weak_success),
    )


def plateau(probe: Probe) -> Verdict:
    limits, episodes = probe.limits, probe.curve[-1].episodes
    if episodes <= limits.plateau_episodes:
        return None, f"needs over {limits.plateau_episodes:,} episodes, has {episodes:,}"
    half, three_quarters, end = (
        _successes_by(probe.curve, episodes * share) for share in (0.5, 0.75, 1)
    )
    gain = ((end - three_quarters) - (three_quarters - half)) / (episodes / 4)
    if probe.success <= limits.plateau_low:
        band = _above("success", probe.success, limits.plateau_low)
    else:
        band = _below("success", probe.success, limits.plateau_high)
    return _all(band, _below("gain", gain, limits.plateau_gain))


TRIGGERS: dict[str, tuple[Callable[[Probe], Verdict], str]] = {
    "reward hacking": (reward_hacking, "The agent collects reward without solving the task."),
    "weak shaping": (weak_shaping, "The shaping pays too little to guide exploration."),
    "plateau": (plateau, "Success has stopped rising, perhaps in a local optimum."),
}


def diagnose(curve: Sequence[Point], task: TaskBrief, limits: Thresholds) -> tuple[Trigger, ...]:
    """Every trigger's state at the end of `curve`."""
    probe = _read(curve, task, limits)
    triggers = []
    for name, (rule, meaning) in TRIGGERS.items():
        fired, detail = (None, probe) if isinstance(probe, str) else rule(probe)
        triggers.append(
            Trigger(
                name=name,
                state="not applicable" if fired is None else "fired" if fired else "clear",
                detail=detail,
                meaning=meaning,
            )
        )
    return tuple(triggers)


def _read(curve: Sequence[Point], task: TaskBrief, limits: Thresholds) -> Probe | str:
    """The probe's figures, or why there are none."""
    if not curve:
        return "no training yet"
    last = curve[-1]
    if last.success_rate is None:
        return "the task has no success signal"
    earned, name = last.shaped_return, "return"
    if limits.shaping_only:
        earned, name = (earned - last.task_return) / task.reward_scale, "shaping"
    return Probe(curve, last.success_rate, earned, name, limits)


def _successes_by(curve: Sequence[Point], episodes: float) -> float:
    counts = [(0, 0), *((point.episodes, point.successes) for point in curve)]
    for (start, before), (end, after) in pairwise(counts):
        if start < episodes <= end:
            return before + (after - before) * (episodes - start) / (end - start)
    return 0.0


def _above(name: str, value: float, limit: float) -> tuple[bool, str]:
    return value > limit, f"{name} {value:.2f} {'>' if value > limit else '≤'} {limit:g}"


def _below(name: str, value: float, limit: float) -> tuple[bool, str]:
    return value < limit, f"{name} {value:.2f} {'<' if value < limit else '≥'} {limit:g}"


def _all(*conditions: tuple[bool, str]) -> Verdict:
    return all(holds for holds, _ in conditions), ", ".join(text for _, text in conditions)
