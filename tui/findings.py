"""A revision's findings as one list, and what the gutter says of each line."""

from collections.abc import Mapping
from dataclasses import dataclass

from rewardlab.engine.diagnosis.report import Finding, Report
from rewardlab.sessions.state import Check, RevisionState

FindingId = tuple[str, int]
"""A check's key, and the finding's index in its report."""


@dataclass(frozen=True)
class Listed:
    """A finding, with where it came from and what became of it."""

    id: FindingId
    finding: Finding
    trained: bool
    dismissed: bool

    @property
    def is_standing_fault(self) -> bool:
        return self.finding.severity == "fault" and not self.dismissed


@dataclass(frozen=True)
class Blame:
    """What each line paid per episode."""

    measured_on: str
    pay: Mapping[int, float]
    never_ran: frozenset[int]


@dataclass(frozen=True)
class Draft:
    """What is known of the text in the editor."""

    report: Report | None
    """Of the last text that could run, so that half a word doesn't empty the pane."""
    outdated: bool = False
    """The text has changed since, and can't be checked as it is."""

    @property
    def findings(self) -> list[Listed]:
        return listed(Check("draft", self.report, None)) if self.report else []


def listed(check: Check | None, *, trained: bool = False) -> list[Listed]:
    if not check:
        return []
    return [
        Listed((check.key, index), finding, trained, index in check.dismissed)
        for index, finding in enumerate(check.report.findings)
    ]


def trained_check(revision: RevisionState) -> Check | None:
    """Of the policy that was trained last."""
    return next((run.check for run in reversed(revision.runs) if run.check), None)


def findings_of(revision: RevisionState) -> list[Listed]:
    return listed(revision.check) + listed(trained_check(revision), trained=True)


def standing_faults(revision: RevisionState) -> list[Listed]:
    return [entry for entry in findings_of(revision) if entry.is_standing_fault]


def blame(
    revision: RevisionState, selected: Listed | None, *, solvable: bool = True
) -> Blame | None:
    searched, trained = revision.check, trained_check(revision)
    if not (check := trained or searched):
        return None
    # A line that the search reached is alive, even if the policy has learned to avoid it.
    never_ran = frozenset(check.report.never_ran).intersection((searched or check).report.never_ran)
    if selected and (witness := selected.finding.witness) and witness.pay:
        return Blame("in the witness", witness.pay, never_ran)
    searched_for = "the solutions' mean" if solvable else "the good episodes' mean"
    subject = "the trained policy's mean" if trained else searched_for
    return Blame(subject, check.report.pay, never_ran)
