"""A place in an episode: what every pane of the episode viewer draws."""

from dataclasses import dataclass
from itertools import accumulate, pairwise
from statistics import median

from rewardlab.engine.diagnosis.trace import Scene, Trace, TraceStep
from rewardlab.engine.outcomes import Revision
from rewardlab.tui.channels import reward_channels, signal_channels
from rewardlab.tui.drawing.text import NEGLIGIBLE

JUMP = 8
"""How many times the usual change from step to step makes a dense reward's payout."""


class Tape:
    """A trace, with the figures that span its steps."""

    def __init__(self, trace: Trace, source: str) -> None:
        self.trace = trace
        self.length = len(trace.steps)
        self.scenes = [trace.start, *(step.scene for step in trace.steps)]
        self.shaped_totals = [0.0, *accumulate(step.shaped or 0.0 for step in trace.steps)]
        self.task_totals = [0.0, *accumulate(step.reward for step in trace.steps)]
        self.rewards = reward_channels(trace)
        self.signals = [] if trace.start else signal_channels(trace, source)
        self.payouts = _payouts(trace)
        """The steps that stand out, each with its amount."""


def _payouts(trace: Trace) -> dict[int, float]:
    """The steps that pay or cost more than the least, so that a time cost isn't one."""
    steps = dict(enumerate(trace.steps, start=1))
    pays = {n: step.shaped for n, step in steps.items() if step.shaped is not None}

    def above(floor: float) -> dict[int, float]:
        return {n: pay for n, pay in pays.items() if abs(pay) > floor + NEGLIGIBLE}

    failed = dict.fromkeys(steps.keys() - pays.keys(), 0.0)
    found = above(min(map(abs, pays.values()), default=0))
    if not (found or failed):
        found = above(0)
    dense = not trace.start and len(found) > len(pays) / 2
    return (_jumps(pays) if dense else found) | failed


def _jumps(pays: dict[int, float]) -> dict[int, float]:
    """Where a reward that pays at most steps leaps, but not where it falls back a step later."""
    changes = {n: pay - before for (_, before), (n, pay) in pairwise(pays.items())}
    if not changes:
        return {}
    span = max(pays.values()) - min(pays.values())
    least = max(JUMP * median(map(abs, changes.values())), span / 10, NEGLIGIBLE)
    jumps: dict[int, float] = {}
    for n, change in changes.items():
        if abs(change) > least and change * jumps.get(n - 1, 0.0) >= 0:
            jumps[n] = change
    return jumps


@dataclass(frozen=True)
class Moment:
    revision: Revision
    tape: Tape | None = None
    at: int = 0
    """How many steps have been taken."""
    notice: str = ""
    """Why there is no tape."""

    @property
    def step(self) -> TraceStep | None:
        return self.tape.trace.steps[self.at - 1] if self.tape and self.at else None

    @property
    def step_before(self) -> TraceStep | None:
        return self.tape.trace.steps[self.at - 2] if self.tape and self.at > 1 else None

    @property
    def scene(self) -> Scene | None:
        return self.tape.scenes[self.at] if self.tape else None

    @property
    def at_end(self) -> bool:
        return self.tape is not None and self.at == self.tape.length
