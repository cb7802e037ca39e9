"""Results on stdout, for people or as JSON."""

import json
import shlex
from dataclasses import asdict
from pathlib import Path
from typing import Any

from rewardlab.cli.printing import relay, say, table
from rewardlab.engine.errors import UsageError
from rewardlab.engine.pool.modules import Pool
from rewardlab.sessions import listing, wording
from rewardlab.sessions.results import ExportResult, TrainResult
from rewardlab.sessions.state import RevisionState, Run
from rewardlab.sessions.store import Session
from rewardlab.sessions.summary import session_summary

NEXT_STEP = {
    "running": "It is still running. Return with: rewardlab attach {}",
    "waiting": "It waits for your review. Return with: rewardlab attach {}",
    "failed": "Once that is mended, go on with: rewardlab resume {}",
    "interrupted": "Go on with: rewardlab resume {}",
    "finished": "Take the reward with you: rewardlab export {0} --out DIR\n"
    "Watch it again with: rewardlab replay {0}",
}


def print_training(result: TrainResult, as_json: bool) -> None:
    relay(result.printed)
    say(json.dumps(asdict(result)) if as_json else str(result))


def print_export(result: ExportResult, as_json: bool) -> None:
    say(json.dumps(asdict(result), default=str) if as_json else str(result))


def print_outcome(session: Session, as_json: bool) -> str:
    """Where a session stands. Returns its status."""
    state = session.load(live=False)
    summary = session_summary(session, state)
    status: str = summary["status"]
    if status == "failed":
        say(f"Error: {summary['cause']}", stderr=True)
    if as_json:
        say(json.dumps(summary))
        return status
    say(wording.outcome_lines(summary))
    if state.ended and state.ended.not_granted:
        say(f"Then go on with: rewardlab resume {session.id} --grants TASK-FILE")
    elif status in NEXT_STEP and not (status == "failed" and state.caps_reached):
        say(NEXT_STEP[status].format(session.id))
    return status


def print_session(session: Session, as_json: bool) -> None:
    state = session.load(live=False)
    summary = session_summary(session, state)
    if as_json:
        say(json.dumps(summary))
        return
    say(
        "Session {session}: {status}\n{task} · {strategy} · {preset} preset · seed {seed}\n"
        "Designer {model} · {model_calls} model calls · {tokens:,} tokens\n".format(**summary)
    )
    if "forked_from" in summary:
        say(f"Forked from {summary['forked_from']}")
    for cap in state.caps_reached:
        say(f"The cap of {cap} was reached")
    if state.control:
        say("\n".join(_run_lines(state.control)))
    for line in wording.left_out_lines(state.pool.seeded):
        say(line)
    for revision in state.revisions:
        say(_revision_lines(revision))
    for merge in state.pool.merges:
        say(wording.merge_line(merge))
    if "cause" in summary:
        say(f"\nCause: {summary['cause']}")
    if "reward_source" in summary:
        say(f"\nChosen reward: r{summary['chosen_revision']}\n\n{summary['reward_source']}")
        say(wording.training_lines(summary))


def print_pool(pool: Pool, saved: Path | None, as_json: bool) -> None:
    if as_json:
        say(json.dumps([module.model_dump() for module in pool]))
        return
    rows = [
        [
            each.name,
            *(f"{x:.3f}" for x in (each.weight, each.model_credit, each.correlation_credit)),
            str(each.uses),
            ", ".join(wording.marks(each)),
            each.description,
        ]
        for each in pool
    ]
    table(["Module", "Weight", "Model", "Correlation", "Uses", "Marks", "Description"], rows)
    if saved:
        say(f"Saved. Start from it with: rewardlab run TASK --pool {shlex.quote(str(saved))}")


def print_sessions(as_json: bool) -> None:
    summaries = []
    for _, summary in listing.summaries():
        if isinstance(summary, UsageError):
            say(f"Skipped: {summary}", stderr=True)
        else:
            summaries.append(summary)
    if as_json:
        say(json.dumps(summaries))
    elif not summaries:
        say("No sessions yet. Start one with: rewardlab run blockedunlockpickup")
    else:
        rows = [
            [
                each["session"],
                each["task_name"],
                each["model"],
                each["status"],
                str(each["revisions"]),
                _result(each),
                each["name"],
            ]
            for each in summaries
        ]
        table(["Session", "Task", "Designer", "Status", "Revs", "Result", "Name"], rows)


def _result(summary: dict[str, Any]) -> str:
    finished = "mean_return" in summary
    return wording.score(summary["success_rate"], summary["mean_return"]) if finished else ""


def _revision_lines(state: RevisionState) -> str:
    failure = state.revision.failure
    heading = wording.revision_name(state.revision) + (f", failed: {failure}" if failure else "")
    lines = list(wording.finding_lines(state.check, trained=False))
    if state.decision:
        lines.append(wording.decision_line(state.decision))
    lines += [line for run in (*state.runs, *state.knockouts.values()) for line in _run_lines(run)]
    return "\n  ".join([heading, *lines])


def _run_lines(run: Run) -> list[str]:
    funnel = wording.funnel(run)
    stages = [f"  {funnel}"] if funnel else []
    return [wording.run_line(run), *stages, *wording.finding_lines(run.check, trained=True)]
