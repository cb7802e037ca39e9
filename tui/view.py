"""Which revision, training run and finding the screen shows."""

import math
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
    refusal: str = ""
    """Why those can't be compared."""

    @property
    def going(self) -> bool:
        return self.status in ("running", "waiting")

    @property
    def parallel(self) -> bool:
        """A round has several candidates, so neighbours in number are no kin."""
        return self.state.spec.method.candidates > 1

    @property
    def has_pool(self) -> bool:
        return self.state.spec.strategy == "mlref" and self.state.spec.method.mlref.pool

    @property
    def reviews(self) -> list[int]:
        """The revisions that wait for a decision, the longest waiting first."""
        return self.state.open_reviews if self.going else []

    @property
    def review(self) -> int | None:
        """The selected one of them, or else the first."""
        return self.selected if self.selected in self.reviews else next(iter(self.reviews), None)

    @property
    def next_review(self) -> int | None:
        """The first after the selected revision, going round."""
        others = sorted(number for number in self.reviews if number != self.selected)
        return min(others, key=lambda number: number < self.selected, default=None)

    @cached_property
    def open_calls(self) -> list[Call]:
        """Those that have not yet brought an answer, or a revision."""
        answered = {id(revision.call) for revision in self.state.revisions}
        calls = self.state.calls.values() if self.going else ()
        return [call for call in calls if not (call.reply if call.topic else id(call) in answered)]

    @property
    def writing(self) -> Call | None:
        """The first call whose reply has not become a revision yet."""
        return next((call for call in self.open_calls if not call.topic), None)

    @cached_property
    def probing(self) -> list[Run]:
        """The strategy's probes that haven't ended. One with no curve waits for a worker."""
        runs = self.state.runs.values() if self.going else ()
        return [run for run in runs if run.purpose == "probe" and not run.result]

    @cached_property
    def best(self) -> Run | None:
        """The best of the probes that have ended."""
        probes = (run for run in self.state.runs.values() if run.purpose == "probe")
        return max((run for run in probes if math.isfinite(merit(run)[0])), key=merit, default=None)

    @property
    def slots(self) -> int:
        """The number of revisions, counting one that is being written."""
        return len(self.state.revisions) + (self.writing is not None)

    @cached_property
    def followed(self) -> int:
        """Where the session's attention is."""
        if self.reviews:
            return self.reviews[0]
        run = self.state.final
        if self.parallel and not run:  # The oldest probe, since the newest changes all the time.
            run = next(iter(self.probing), None if self.writing else self.best)
        return run.revision if run and run.revision is not None else max(0, self.slots - 1)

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
        own = (run for run in self.state.runs.values() if run.purpose not in ("rerun", "knockout"))
        return max(
            reversed([run for run in own if not run.result and self.going]),
            key=lambda run: (run.purpose != "control", run.revision == self.selected),
            default=None,
        )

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
        """Back through first parents, or by number where a lone candidate names none."""
        revisions, at = self.state.revisions, self.selected
        while at > 0:
            parents = revisions[at].revision.parents if at < len(revisions) else ()
            if self.parallel and not parents:
                return
            at = next((parent for parent in parents if 0 <= parent < at), at - 1)
            yield revisions[at]


def merit(run: Run | None) -> tuple[float, float]:
    """Ranks probes as the strategies do. One that is going, or has failed, comes last."""
    if run and run.last and run.result and not run.result.failure:
        return run.last.fitness, run.last.task_return
    return -math.inf, -math.inf


def side_name(revision: int | None) -> str:
    return "control" if revision is None else f"r{revision}"


def run_name(run: Run) -> str:
    kinds = {"full": " full", "rerun": f" seed {run.seed}", "knockout": f" −{run.without}"}
    return side_name(run.revision) + kinds.get(run.purpose, "")
