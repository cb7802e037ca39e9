"""Results on stdout, for people or as JSON."""

import json
import sys
from collections.abc import Iterator
from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from rewardlab.cli.wording import finding_line, percent, run_name, run_outcome
from rewardlab.engine.errors import UsageError
from rewardlab.engine.tasks.catalog import TASKS
from rewardlab.engine.text import plain
from rewardlab.sessions.state import Check, RevisionState, Run
from rewardlab.sessions.store import Session
from rewardlab.sessions.summary import session_summary

NEXT_STEP = {
    "running": "It is still running. Return with: rewardlab attach {}",
    "waiting": "It waits for your review. Return with: rewardlab attach {}",
    "interrupted": "Go on with: rewardlab resume {}",
    "finished": "Watch it again with: rewardlab replay {}",
}


def print_training(summary: dict[str, Any], as_json: bool) -> None:
    if summary.get("printed"):
        _say(f"The reward printed:\n{summary['printed'].rstrip()}", stderr=True)
    _say(json.dumps(summary) if as_json else _training_lines(summary))


def print_outcome(session: Session, as_json: bool) -> str:
    """Where a session stands. Returns its status."""
    summary = session_summary(session, session.load(live=False))
    status: str = summary["status"]
    if status == "failed":
        _say(f"Error: {summary['cause']}", stderr=True)
    if as_json:
        _say(json.dumps(summary))
        return status
    _say(f"Session {session.id}: {status}")
    if status == "finished":
        _say(f"Chosen reward   r{summary['chosen_revision']}\n{_training_lines(summary)}")
    if status in NEXT_STEP:
        _say(NEXT_STEP[status].format(session.id))
    return status


def print_session(session: Session, as_json: bool) -> None:
    state = session.load(live=False)
    summary = session_summary(session, state)
    if as_json:
        _say(json.dumps(summary))
        return
    _say(
        "Session {session}: {status}\n{task} · {strategy} · {preset} preset · seed {seed}\n"
        "Designer {model} · {model_calls} model calls · {tokens:,} tokens\n".format(**summary)
    )
    if state.control:
        _say(_run_lines(state.control, indent=""))
    for revision in state.revisions:
        _say(_revision_lines(revision))
    if "cause" in summary:
        _say(f"\nCause: {summary['cause']}")
    if "reward_source" in summary:
        _say(f"\nChosen reward: r{summary['chosen_revision']}\n\n{summary['reward_source']}")
        _say(_training_lines(summary))


def print_sessions(sessions: list[Session], as_json: bool) -> None:
    summaries = []
    for session in sessions:
        try:
            summaries.append(session_summary(session, session.load(live=False)))
        except UsageError as error:  # One unreadable session mustn't hide the others.
            _say(f"Skipped: {error}", stderr=True)
    if as_json:
        _say(json.dumps(summaries))
    elif not summaries:
        _say("No sessions yet. Start one with: rewardlab run blockedunlockpickup")
    else:
        rows = [
            [
                each["session"],
                TASKS[each["task"]].name if each["task"] in TASKS else each["task"],
                each["model"],
                each["status"],
                str(each["revisions"]),
                percent(each["success_rate"]) if "success_rate" in each else "",
            ]
            for each in summaries
        ]
        _table(["Session", "Task", "Designer", "Status", "Revs", "Success"], rows)


def print_tasks(as_json: bool) -> None:
    entries = TASKS.values()
    if as_json:
        _say(json.dumps([{"id": e.id, "name": e.name.lower(), "goal": e.goal} for e in entries]))
    else:
        _table(["Task", "Id", "Goal"], [[e.name.lower(), e.id, e.goal] for e in entries], whole=2)


def _training_lines(summary: dict[str, Any]) -> str:
    return (
        f"Evaluation      success {percent(summary['success_rate'])}, "
        f"mean return {summary['mean_return']:.3f}\n"
        f"Training        success {percent(summary['train_success_rate'])}, "
        f"{summary['steps']:,} steps, {summary['episodes']:,} episodes, "
        f"{summary['train_seconds']:.1f} s\n"
        f"Policy          {summary['policy']}"
    )


def _revision_lines(state: RevisionState) -> str:
    revision = state.revision
    parents = "".join(f" from r{parent}" for parent in revision.parents)
    line = (
        f"r{revision.id}{parents}, by {'a person' if revision.author == 'person' else 'designer'}"
    )
    if revision.failure:
        line += f", failed: {revision.failure}"
    lines = [line, *_finding_lines(state.check, trained=False)]
    if made := state.decision:
        words = f' "{made.decision.text}"' if made.decision.action == "re-prompt" else ""
        lines.append(f"  decision ({made.by}): {made.decision.action}{words}")
    return "\n".join(lines + [_run_lines(run, indent="  ") for run in state.runs])


def _run_lines(run: Run, indent: str) -> str:
    text = f"{indent}{run_name(run)}: {run_outcome(run.result) if run.result else 'unfinished'}"
    if run.last:
        stages = (f"{name} {share:.0%}" for name, share in run.last.funnel.items())
        text += f"\n{indent}  {' ▸ '.join(stages)}"
    return "\n".join([text, *_finding_lines(run.check, trained=True)])


def _finding_lines(check: Check | None, trained: bool) -> Iterator[str]:
    for index, finding in enumerate(check.report.findings if check else ()):
        dismissed = " (dismissed)" if check and index in check.dismissed else ""
        yield f"  {finding_line(finding, trained)}{dismissed}"


def _table(headings: list[str], rows: list[list[str]], whole: int = 1) -> None:
    """The first `whole` columns are never wrapped or cut, so that they can be copied."""
    table = Table(box=None, pad_edge=False)
    for index, heading in enumerate(headings):
        table.add_column(heading, no_wrap=index < whole, overflow="fold")
    for row in rows:
        table.add_row(*(Text(plain(cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else 200).print(table)


def _say(text: str, stderr: bool = False) -> None:
    print(plain(text), file=sys.stderr if stderr else sys.stdout)
