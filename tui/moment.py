"""A place in an episode: what every pane of the episode viewer draws."""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from rewardlab.engine.diagnosis.trace import Scene, Trace, TraceStep
from rewardlab.engine.outcomes import Revision
from rewardlab.tui.drawing.text import NEGLIGIBLE


class Tape:
    """A trace, with the figures that span its steps."""

    def __init__(self, trace: Trace) -> None:
        self.trace = trace
        self.length = len(trace.steps)
        self.scenes = [trace.start, *(step.scene for step in trace.steps)]
        self.shaped_totals = [0.0, *accumulate(step.shaped or 0.0 for step in trace.steps)]
        self.task_totals = [0.0, *accumulate(step.reward for step in trace.steps)]

    @cached_property
    def payouts(self) -> list[int]:
        """The steps that pay or cost more than the least, so that a time cost isn't one."""
        steps = list(enumerate(self.trace.steps, start=1))
        least = min((abs(step.shaped) for _, step in steps if step.shaped is not None), default=0)

        def above(floor: float) -> list[int]:
            return [n for n, s in steps if s.shaped is None or abs(s.shaped) > floor + NEGLIGIBLE]

        return above(least) or above(0)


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
