"""What the Python API returns. Each prints as its command does."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any, Self

from rewardlab.engine import load_policy
from rewardlab.engine.diagnosis.report import Finding, Report
from rewardlab.engine.text import plain
from rewardlab.sessions.findings import report_text
from rewardlab.sessions.trained import Trained
from rewardlab.sessions.wording import outcome_lines, training_lines


class _Printed:
    """A notebook shows a cell's value by its `repr`."""

    def __repr__(self) -> str:
        return plain(str(self))


@dataclass(frozen=True, repr=False)
class CheckResult(_Printed):
    report: Report
    source: str
    """The code that the findings' line numbers refer to."""
    name: str

    @property
    def findings(self) -> tuple[Finding, ...]:
        return self.report.findings

    @property
    def faults(self) -> tuple[Finding, ...]:
        return self.report.faults

    def __str__(self) -> str:
        return report_text(self.report, self.name, self.source).plain


@dataclass(frozen=True, repr=False)
class _Trained(_Printed, Trained):
    task: str

    @classmethod
    def from_summary(cls, summary: dict[str, Any]) -> Self:
        return cls(**{each.name: summary[each.name] for each in fields(cls)})

    def load_policy(self, seed: int | None = None) -> Callable[[Any], Any]:
        """A function from the stock environment's observation to an action."""
        return load_policy(self.policy, seed)


@dataclass(frozen=True, repr=False)
class TrainResult(_Trained):
    printed: str
    """What the reward printed."""

    def __str__(self) -> str:
        return training_lines(asdict(self))


@dataclass(frozen=True, repr=False)
class SessionResult(_Trained):
    """A finished session. The training fields are those of its chosen reward."""

    session: str
    status: str
    model: str
    model_calls: int
    tokens: int
    revisions: int
    chosen_revision: int
    reward_source: str

    def __str__(self) -> str:
        return outcome_lines(asdict(self))


@dataclass(frozen=True, repr=False)
class ExportResult(_Printed):
    session: str
    revision: int
    files: tuple[Path, ...]
    """`reward.py` comes first."""

    def __str__(self) -> str:
        listed = "".join(f"\n  {path}" for path in self.files)
        return f"Exported r{self.revision} of session {self.session}:{listed}"
