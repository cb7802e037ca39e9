"""`report.md`: what happened in a session, for someone who wasn't there."""

import re
from collections.abc import Iterable, Iterator

from rewardlab.engine.tasks.brief import TaskBrief
from rewardlab.engine.text import plain
from rewardlab.prompts.render import fenced
from rewardlab.sessions import wording
from rewardlab.sessions.exporting.privacy import redactor_for
from rewardlab.sessions.state import RevisionState, Run, SessionState
from rewardlab.sessions.store import Session
from rewardlab.sessions.summary import session_summary

# What starts markup, maths or a link in the middle of a line. No such text starts one.
_MARKUP = re.compile(r"[\\`*_\[\]<>|&~$#@]|:(?=//)|(?<=www)\.", re.IGNORECASE)


class SessionReport:
    def __init__(self, session: Session, state: SessionState, brief: TaskBrief) -> None:
        self._session = session
        self._state = state
        self._brief = brief
        self._hide = redactor_for(state.spec).hide

    def markdown(self, exported: RevisionState, pictures: dict[str, str]) -> str:
        """`pictures` gives each one's title by its file's name."""
        state = self._state
        blocks = [
            f"# A reward for {self._text(self._brief.name)}",
            self._table(self._settings()),
            "## Result",
            *self._result(exported),
            *(["## Curves"] if pictures else []),
            *(f"![{title}]({name})" for name, title in pictures.items()),
            f"## The exported reward: r{exported.revision.id}",
            fenced(plain(self._hide(exported.revision.source)), "python"),
            "## Revisions",
            *(block for each in state.revisions for block in self._revision(each)),
        ]
        return "\n\n".join(blocks) + "\n"

    def _settings(self) -> Iterator[tuple[str, str]]:
        state, spec, brief = self._state, self._state.spec, self._brief
        yield "Session", f"{self._session.id}, {state.status(self._session.runner_alive())}"
        yield "Task", f"{brief.id}, at most {brief.max_steps:,} steps an episode"
        if goal := " ".join(filter(None, [brief.goal, spec.goal])):
            yield "Goal", goal
        for name, expression in spec.task.expressions.items():
            yield "Computed field", f"{name} = {expression}"
        if spec.task.reward:
            yield "The task's reward", spec.task.reward
        if spec.task.hide:
            yield "Hidden fields", ", ".join(spec.task.hide)
        # A command line, like a server's address, can hold a credential in any shape.
        is_command = spec.model.startswith("command:")
        yield "Designer", "a shell command" if is_command else wording.designer(spec.model)
        yield "Model use", f"{state.model_calls} calls, {state.tokens:,} tokens"
        yield "Method", f"{spec.strategy} strategy, {spec.preset} preset, seed {spec.seed}"

    def _result(self, exported: RevisionState) -> Iterator[str]:
        chosen, control = self._state.chosen, self._state.control
        rows = []
        if chosen:
            summary = session_summary(self._session, self._state)
            rows = [("Chosen reward", f"r{chosen.revision}"), *wording.training_rows(summary)]
        if control and control.result:
            rows.append(("Unshaped control", f"in training, {wording.run_outcome(control.result)}"))
        if not chosen:
            yield "The session didn't finish, so it chose no reward."
        elif chosen.revision != exported.revision.id:
            yield f"The exported reward, r{exported.revision.id}, is not the one that was chosen."
        if rows:
            yield self._table(rows)

    def _revision(self, state: RevisionState) -> Iterator[str]:
        yield f"### {wording.revision_name(state.revision)}"
        lines = [f"failed: {state.revision.failure}"] if state.revision.failure else []
        lines += wording.finding_lines(state.check, trained=False)
        if state.decision:
            lines.append(wording.decision_line(state.decision))
        items = [f"- {self._text(line)}" for line in lines]
        for run in state.runs:
            items.append(f"- {self._text(wording.run_line(run))}")
            items += (f"  - {self._text(line)}" for line in _run_details(run))
        yield "\n".join(items) or "Not yet reviewed."

    def _table(self, rows: Iterable[tuple[str, str]]) -> str:
        cells = (f"| {label} | {self._text(value)} |" for label, value in rows)
        return "\n".join(["| | |", "|---|---|", *cells])

    def _text(self, text: str) -> str:
        return _MARKUP.sub(r"\\\g<0>", " ".join(plain(self._hide(text)).split()))


def _run_details(run: Run) -> Iterator[str]:
    if funnel := wording.funnel(run):
        yield f"funnel: {funnel}"
    for trigger in run.result.triggers if run.result else ():
        if trigger.state != "not applicable":
            yield f"trigger {trigger.name}, {trigger.state}: {trigger.detail}"
    yield from wording.finding_lines(run.check, trained=True)
