"""Whether one reward is better than another, given how much training varies between seeds."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from statistics import fmean, variance
from typing import Literal

from rewardlab.engine.errors import UsageError
from rewardlab.engine.text import figure
from rewardlab.sessions.state import Run, SessionState
from rewardlab.sessions.store import Session, find_session

FEWEST_SEEDS = 3
CONFIDENCE = 0.95

Verdict = Literal["better", "worse", "can't tell yet"]


@dataclass(frozen=True)
class Side:
    """A revision, or with None a session's unshaped control."""

    session: Session
    state: SessionState
    revision: int | None

    def reloaded(self) -> "Side":
        return Side(self.session, self.session.load(), self.revision)

    @property
    def label(self) -> str:
        return "control" if self.revision is None else f"r{self.revision}"

    @property
    def source(self) -> str:
        return "" if self.revision is None else self.state.revisions[self.revision].revision.source

    @property
    def runs(self) -> list[Run]:
        """Its probes, one for each seed, perhaps still going."""
        state = self.state
        own = state.control if self.revision is None else state.probe_of(self.revision)
        every = [*state.reruns.get(self.revision, []), *([own] if own else [])]
        # A finished run on a seed stands before one that isn't.
        return list({run.seed: run for run in sorted(every, key=lambda run: run.is_whole)}.values())

    @property
    def finished_runs(self) -> list[Run]:
        return [run for run in self.runs if run.is_whole and run.curve]

    @property
    def seeds_planned(self) -> int:
        return self.state.seeds_planned(self.revision)


@dataclass(frozen=True)
class Comparison:
    """Of the first side against the second."""

    verdict: Verdict
    measure: str
    scores: tuple[list[float], list[float]]
    """One for each seed."""
    difference: float | None
    interval: tuple[float, float] | None
    """None until each side has enough seeds."""
    has_success: bool

    def figure(self, value: float, signed: bool = False) -> str:
        text = f"{value:z.1%}" if self.has_success else figure(value)
        return f"+{text}" if signed and value >= 0 else text

    @property
    def reason(self) -> str:
        seeds = " and ".join(str(len(scores)) for scores in self.scores)
        if self.difference is None or not self.interval:
            return f"Each side needs {FEWEST_SEEDS} finished seeds, and they have {seeds}."
        low, high = (self.figure(end, signed=True) for end in self.interval)
        return (
            f"{self.measure.capitalize()} differs by {self.figure(self.difference, signed=True)} "
            f"({CONFIDENCE:.0%} interval {low} to {high}; {seeds} seeds)."
        )


def find_sides(*names: str) -> list[Side]:
    """Each is `ID:r2`, `ID:control`, or `ID` for its chosen revision."""
    load = cache(Session.load)  # They are often of one session.
    return [_find_side(name, load) for name in names]


def _find_side(name: str, load: Callable[[Session], SessionState]) -> Side:
    match = re.fullmatch(r"(.+):(?:r?(\d+)|(control))", name)
    session = find_session(match[1] if match else name)
    state = load(session)
    if match and match[2] and int(match[2]) >= len(state.revisions):
        raise UsageError(f"Session {session.id} has no revision {match[2]}.")
    if match:
        return Side(session, state, None if match[3] else int(match[2]))
    return leading_side(session, state)


def leading_side(session: Session, state: SessionState) -> Side:
    """The chosen revision or, before there is one, the last that was probed."""
    probed = [run.revision for run in state.runs.values() if run.purpose in ("probe", "full")]
    if not probed:
        raise UsageError(f"Session {session.id} hasn't probed a revision yet.")
    return Side(session, state, probed[-1])


def compare(first: Side, second: Side) -> Comparison:
    _need_one_task(first.state, second.state)
    has_success = bool(first.state.task and first.state.task.has_success)
    runs = [side.finished_runs for side in (first, second)]
    if len({run.result.edition for side in runs for run in side if run.result}) > 1:
        raise UsageError(
            "These runs can't be compared: the environment's code changed between them. Start a "
            "new session from each reward, with --reward."
        )
    # Over the stretch that every run was given. A solved run is taken to stay solved.
    span = min((_span(run) for side in runs for run in side), default=1)
    ones, others = ([mean_score(run, span) for run in side] for side in runs)
    difference = fmean(ones) - fmean(others) if ones and others else None
    interval = welch_interval(ones, others) if min(map(len, runs)) >= FEWEST_SEEDS else None
    if interval and has_success:  # Two rates can't differ by more.
        interval = max(interval[0], -1), min(interval[1], 1)
    verdict: Verdict = "can't tell yet"
    if interval and (interval[0] > 0 or interval[1] < 0):
        verdict = "better" if interval[0] > 0 else "worse"
    measure = f"mean {'success' if has_success else 'return'} over a probe"
    return Comparison(verdict, measure, (ones, others), difference, interval, has_success)


def mean_score(run: Run, span: int) -> float:
    """The mean height of its curve, so that learning sooner counts as well as learning more."""
    area, reached = 0.0, 0
    for point in run.curve:
        at = min(getattr(point, run.budget.unit), span)
        area, reached = area + point.fitness * (at - reached), at
    return (area + run.curve[-1].fitness * (span - reached)) / span


def welch_interval(ones: Sequence[float], others: Sequence[float]) -> tuple[float, float]:
    """For the difference of their means (Welch, 1947)."""
    from scipy.special import stdtrit

    difference = fmean(ones) - fmean(others)
    errors = [variance(sample) / len(sample) for sample in (ones, others)]
    if not sum(errors):
        return difference, difference
    freedom = welch_freedom(errors, (len(ones), len(others)))
    margin = float(stdtrit(freedom, (1 + CONFIDENCE) / 2)) * sum(errors) ** 0.5
    return difference - margin, difference + margin


def welch_freedom(errors: Sequence[float], counts: Sequence[int]) -> float:
    """Satterthwaite's degrees of freedom, from the means' squared errors."""
    pairs = zip(errors, counts, strict=True)
    return 1 / sum((error / sum(errors)) ** 2 / (count - 1) for error, count in pairs)


def _span(run: Run) -> int:
    solved = run.result and run.result.ended == "solved"
    reached: int = getattr(run.curve[-1], run.budget.unit)
    return run.budget.amount if solved else max(1, min(run.budget.amount, reached))


def _need_one_task(one: SessionState, other: SessionState) -> None:
    scoring = {"env", "arguments", "success", "reward", "max_steps"}
    if one.spec.task.model_dump(include=scoring) != other.spec.task.model_dump(include=scoring):
        raise UsageError(
            f"These sessions can't be compared: their tasks ({one.spec.task.name} and "
            f"{other.spec.task.name}) differ, or their scoring, arguments or time limits do."
        )
    if one.spec.method.probe.unit != other.spec.method.probe.unit:
        raise UsageError("These sessions can't be compared: one counts steps, the other episodes.")
