"""Which revision, training run and finding the screen shows."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

from rewardlab.engine.diagnosis.report import Report
from rewardlab.sessions.comparison import Comparison
from rewardlab.sessions.state import Call, RevisionState, Run, SessionState, Status
from rewardlab.tui.findings import Draft, FindingId, Listed, findings_of


@dataclass(frozen=True)
class View:
    """One frame's look at a session."""

    state: SessionState
    status: Status
    pinned: int | None = None
    """The revision that the user moved to. None follows the session."""
    picks: Mapping[int, FindingId | None] = field(default_factory=dict)
    """The finding that the user selected in each revision. None is the choice of no finding."""
    draft: Draft | None = None
    """While the user edits, this takes the place of the revision's checks."""
    runner_alive: bool = False
    comparison: Comparison | None = None
    """Of the selected revision with its baseline, once it has been probed on more seeds."""

    @property
    def going(self) -> bool:
        return self.status in ("running", "waiting")

    @property
    def review(self) -> int | None:
        """The revision that waits for a decision."""
        return self.state.open_reviews[0] if self.going and self.state.open_reviews else None

    @cached_property
    def writing(self) -> Call | None:
        """The call whose reply has not become a revision yet."""
        call = next(reversed(self.state.calls.values()), None)
        answered = any(revision.call is call for revision in self.state.revisions)
        return None if answered or not self.going else call

    @property
    def slots(self) -> int:
        """The number of revisions, counting one that is being written."""
        return len(self.state.revisions) + (self.writing is not None)

    @property
    def followed(self) -> int:
        """Where the session's attention is."""
        if self.review is not None:
            return self.review
        final = self.state.final
        return final.revision if final and final.revision is not None else max(0, self.slots - 1)

    @property
    def selected(self) -> int:
        pinned = self.pinned
        return pinned if pinned is not None and pinned < self.slots else self.followed

    @property
    def revision(self) -> RevisionState | None:
        """None while the selected revision is still to be written."""
        revisions = self.state.revisions
        return revisions[self.selected] if self.selected < len(revisions) else None

    @cached_property
    def previous(self) -> RevisionState | None:
        """The nearest revision with any code that the selected one came from."""
        return next((other for other in self._lineage() if other.revision.source), None)

    @cached_property
    def run(self) -> Run | None:
        """The selected revision's own run, else the one that led to it, else the control."""
        if self.revision and self.revision.runs:
            return self.revision.runs[-1]
        return next((other.runs[0] for other in self._lineage() if other.runs), self.state.control)

    @property
    def training(self) -> Run | None:
        """The session's own run that is going. The control, beside the others, comes last."""
        own = (run for run in self.state.runs.values() if run.purpose != "rerun")
        runs = [run for run in own if not run.result and self.going]
        return max(reversed(runs), key=lambda run: run.purpose != "control", default=None)

    @cached_property
    def baseline(self) -> int | None:
        """The selected revision's nearest probed ancestor. None is the control."""
        sound = (other.revision.id for other in self._lineage() if not other.failure)
        return next((number for number in sound if self.state.probe_of(number)), None)

    @property
    def comparable(self) -> bool:
        return self.state.task is not None and self.state.can_rerun(self.selected)

    @property
    def call(self) -> Call | None:
        """The one that the selected revision came from, or is coming from."""
        return self.revision.call if self.revision else self.writing

    @property
    def report(self) -> Report | None:
        """From before any training."""
        if self.draft:
            return self.draft.report
        return self.revision.check.report if self.revision and self.revision.check else None

    @property
    def checking(self) -> bool:
        """The selected revision's first report is on its way."""
        revision = self.revision
        if not (revision and self.going) or self.state.spec.method.checker == "off":
            return False
        passed_on = revision.decision or self.selected in self.state.open_reviews
        return not (revision.check or revision.failure or passed_on)

    @cached_property
    def findings(self) -> list[Listed]:
        if self.draft:
            return self.draft.findings
        return findings_of(self.revision) if self.revision else []

    @cached_property
    def finding(self) -> Listed | None:
        """The user's choice, else the first fault that stands."""
        if self.selected in self.picks and not self.draft:
            return next((e for e in self.findings if e.id == self.picks[self.selected]), None)
        return next((entry for entry in self.findings if entry.is_standing_fault), None)

    @property
    def repairable(self) -> bool:
        """The selected revision waits for review, with findings that may go to the designer."""
        check = self.revision.check if self.revision and self.review == self.selected else None
        return bool(check and check.standing) and self.state.spec.method.checker == "repair"

    def _lineage(self) -> Iterator[RevisionState]:
        """Back through first parents, or by number where a revision names none."""
        revisions, at = self.state.revisions, self.selected
        while at > 0:
            parents = revisions[at].revision.parents if at < len(revisions) else ()
            at = next((parent for parent in parents if 0 <= parent < at), at - 1)
            yield revisions[at]


def side_name(revision: int | None) -> str:
    return "control" if revision is None else f"r{revision}"


def run_name(run: Run) -> str:
    kinds = {"full": " full", "rerun": f" seed {run.seed}"}
    return side_name(run.revision) + kinds.get(run.purpose, "")
