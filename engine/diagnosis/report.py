"""What the checker says about a reward."""

from collections.abc import Iterable
from typing import Literal

from pydantic import Field

from rewardlab.engine.frozen import Frozen
from rewardlab.engine.outcomes import Failure
from rewardlab.engine.text import figure

Kind = Literal["flooding", "farmable", "api_misuse", "weak", "perverse", "crash", "invalid"]
Action = int | tuple[float, ...]
"""As the environment takes it: an int for `Discrete`, otherwise the flattened array."""


class Script(Frozen):
    """All that is needed to play an episode again."""

    level: int
    """The seed of the stock environment's reset."""
    actions: tuple[Action, ...]
    repeat: tuple[Action, ...] = ()
    """Played after `actions`, over and over, until the episode ends."""


class Witness(Frozen):
    """An episode that the user can watch, and what the reward paid in it."""

    story: str
    """Such as "pick up, drop, repeated"."""
    script: Script
    total: float | None
    """The shaped return. None where the reward failed on the way."""
    solving: float | None = None
    """What solving the same level pays."""
    solving_name: str = "solving"
    """What to call that episode: a task with no success signal has no solutions."""
    pay: dict[int, float] = Field(default_factory=dict)
    """What each line added to the task's own reward over the episode."""

    def __str__(self) -> str:
        total = "" if self.total is None else f": {figure(self.total)}"
        solving = "" if self.solving is None else f"; {self.solving_name}: {figure(self.solving)}"
        return self.story + total + solving


class Span(Frozen):
    """An expression's place in the source, as `ast` counts it."""

    lineno: int
    col_offset: int
    end_lineno: int
    end_col_offset: int


class Finding(Frozen):
    kind: Kind
    severity: Literal["fault", "note"]
    lines: tuple[int, ...]
    """The line most to blame comes first. Empty only where no line is known."""
    message: str
    fix: str = ""
    witness: Witness | None = None
    span: Span | None = None
    """The expression at fault, where there is just one."""
    replacement: str | None = None
    """Source that is likely to be right in place of `span`."""


class Coverage(Frozen):
    summary: str
    """What was tried, in words."""
    conclusive: bool
    """False where no solved episode was at hand, or the reward failed before the search."""


class Report(Frozen):
    findings: tuple[Finding, ...]
    """Worst first."""
    coverage: Coverage
    examples: dict[str, Witness] = Field(default_factory=dict)
    """`solving`, `stalling` and, where the task allows it, `dying`; with no success signal,
    `doing well`, `stalling` and `ending early`. For a trained policy: its
    `best`, `typical` and `worst` episode."""
    pay: dict[int, float] = Field(default_factory=dict)
    """Each line's mean pay per episode: over the solutions, or over the policy's episodes."""
    never_ran: tuple[int, ...] = ()
    printed: str = ""

    @property
    def faults(self) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.findings if finding.severity == "fault")

    @property
    def scripts(self) -> list[Script]:
        """Each distinct episode that can be watched."""
        witnesses = [*(finding.witness for finding in self.findings), *self.examples.values()]
        return list(dict.fromkeys(witness.script for witness in witnesses if witness))


def any_fault(findings: Iterable[Finding]) -> bool:
    return any(finding.severity == "fault" for finding in findings)


def failure_report(failure: Failure, witness: Witness | None = None) -> Report:
    """For a reward that can't be run far enough to search it."""
    finding = Finding(
        kind="invalid" if failure.kind in ("invalid", "denied", "reply") else "crash",
        severity="fault",
        lines=(failure.line,) if failure.line else (),
        message=failure.message,
        witness=witness,
    )
    summary = "The reward failed, so the search for other faults is inconclusive."
    return Report(findings=(finding,), coverage=Coverage(summary=summary, conclusive=False))
