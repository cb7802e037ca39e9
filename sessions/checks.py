"""A session's checks: of each revision before training, and of each policy after it."""

from pathlib import Path
from typing import Any

from rewardlab.engine.diagnosis.report import Finding, any_fault
from rewardlab.engine.events import FindingDismissed, RevisionChecked
from rewardlab.engine.inspector import Inspector
from rewardlab.engine.outcomes import Revision
from rewardlab.engine.workshop import rehearsal_of
from rewardlab.sessions.inbox import Dismiss
from rewardlab.sessions.journal import Journal
from rewardlab.sessions.state import Check
from rewardlab.sessions.traces import save_traces


class Checks:
    def __init__(self, journal: Journal, inspector: Inspector) -> None:
        self._journal = journal
        self._inspector = inspector
        self._state = journal.state
        self._method = journal.state.spec.method
        self.enabled = self._method.checker != "off"

    async def check(self, key: str, revision: Revision, policy: Path | None = None) -> None:
        if not self.enabled or key in self._state.checks:
            return
        task, source = self._state.spec.task, revision.source
        played = rehearsal_of(policy) if policy else ()
        report = await self._inspector.check(task, source, self._method.learner.gamma, played)
        traces = None
        if report.scripts:
            episodes = await self._inspector.trace(task, source, report.scripts)
            traces = save_traces(self._journal.session, key, episodes)
        dismissed = self._dismissed_so_far()
        self._journal.record(
            RevisionChecked(
                key=key, revision=revision.id, trained=bool(policy), report=report, traces=traces
            )
        )
        for index, finding in enumerate(report.findings):
            if _identity(finding, source) in dismissed:
                self._journal.record(FindingDismissed(check=key, index=index))

    def dismiss(self, command: Dismiss) -> None:
        check = self._state.checks.get(command.check)
        if check and 0 <= command.index < len(check.report.findings):
            self._journal.record(FindingDismissed(**command.model_dump(exclude={"type"})))

    def evidence(self, revision: Revision) -> dict[str, Any]:
        """What the designer may be told about a revision, as fields of a request."""
        checks = self._checks_of(revision.id) if self._method.checker == "repair" else []
        return {
            "findings": tuple(finding for check in checks for finding in check.standing),
            "line_pay": checks[-1].report.pay if checks else {},
        }

    def holds_back(self, revision: Revision) -> bool:
        return any_fault(self.evidence(revision)["findings"])

    def _checks_of(self, revision: int) -> list[Check]:
        state = self._state.revisions[revision]
        return [check for check in (state.check, *(run.check for run in state.runs)) if check]

    def _dismissed_so_far(self) -> set[tuple[str, str]]:
        """A person's latest word on a finding stands."""
        verdicts = {
            _identity(finding, state.revision.source): index in check.dismissed
            for state in self._state.revisions
            for check in self._checks_of(state.revision.id)
            for index, finding in enumerate(check.report.findings)
        }
        return {identity for identity, dismissed in verdicts.items() if dismissed}


def _identity(finding: Finding, source: str) -> tuple[str, str]:
    """By its lines' text, since numbers shift between revisions."""
    lines = source.split("\n")
    blamed = (lines[line - 1].strip() for line in finding.lines if 0 < line <= len(lines))
    return finding.kind, "\n".join(blamed)
