"""Phrases that progress, results and reports share."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from rewardlab.engine.diagnosis.report import Finding
from rewardlab.engine.outcomes import Revision, Training
from rewardlab.engine.tasks.catalog import TASKS
from rewardlab.engine.text import figure

if TYPE_CHECKING:  # A check starts sooner without them.
    from rewardlab.engine.events import DecisionMade, PoolMerged, PoolSeeded
    from rewardlab.engine.pool.modules import Module
    from rewardlab.sessions.state import Check, Run


def designer(model: str) -> str:
    return "rules (a program, not a language model)" if model == "rules" else model


def score(success_rate: float | None, task_return: float) -> str:
    """What a task is judged by: success or, where it has no such signal, its own return."""
    return (
        f"return {figure(task_return)}" if success_rate is None else f"success {success_rate:.1%}"
    )


def revision_name(revision: Revision) -> str:
    parents = ", ".join(f"r{parent}" for parent in revision.parents)
    author = "a person" if revision.author == "person" else "designer"
    approach = revision.approach and f" ({revision.approach})"
    return f"r{revision.id}{parents and ' from '}{parents}, by {author}{approach}"


def marks(module: Module) -> list[str]:
    """What a person has settled."""
    settled = {"locked": module.locked, "off": module.off, "fixed weight": module.fixed_weight}
    return [mark for mark, holds in settled.items() if holds]


def merge_line(merge: PoolMerged) -> str:
    kept, dropped = (", ".join(f"r{n}" for n in each) for each in (merge.kept, merge.dropped))
    outcome = f"merged {kept}" if kept else "rolled back"
    pool = ", ".join(module.name for module in merge.pool) or "empty"
    return f"Round {merge.round}: {outcome}{dropped and '; dropped '}{dropped}. Pool: {pool}"


def left_out_lines(seeded: PoolSeeded | None) -> list[str]:
    left_out = seeded.left_out.items() if seeded else ()
    return [
        f"Module {name} doesn't fit this task, and is left out: {why}" for name, why in left_out
    ]


def decision_line(made: DecisionMade) -> str:
    words = f' "{made.decision.text}"' if made.decision.action == "re-prompt" else ""
    return f"decision ({made.by}): {made.decision.action}{words}"


def run_name(run: Run) -> str:
    kind = "full training" if run.purpose == "full" else "probe"
    name = "unshaped control" if run.revision is None else f"r{run.revision} {kind}"
    name += run.without and f" without {run.without}"
    return f"{name}, seed {run.seed}" if run.purpose == "rerun" else name


def run_line(run: Run) -> str:
    reused = " (the same code had been probed)" if run.twin else ""
    return f"{run_name(run)}: {run_outcome(run.result) if run.result else 'unfinished'}{reused}"


def run_outcome(training: Training) -> str:
    if training.failure or not training.last:
        return f"failed: {training.failure}"
    last = training.last
    reached = score(last.success_rate, last.task_return)
    parts = [f"{reached} after {last.steps:,} steps ({last.seconds:.1f} s)"]
    if training.ended == "stopped":
        parts.append("stopped early")
    parts += [f"{each.name} fired" for each in training.triggers if each.state == "fired"]
    return ", ".join(parts)


def funnel(run: Run) -> str:
    stages = run.last.funnel.items() if run.last else ()
    return " ▸ ".join(f"{name} {share:.0%}" for name, share in stages)


def training_rows(summary: Mapping[str, Any]) -> list[tuple[str, str]]:
    """From the fields of `training_summary`, and `task`."""
    evaluation = f"mean return {figure(summary['mean_return'])}"
    training = score(summary["train_success_rate"], summary["train_return"])
    if (last := summary["success_rate"]) is not None:
        ever = summary["any_step_success_rate"]
        # Reaching a target doesn't end the episode, so there the two readings can part.
        entry = TASKS.get(summary["task"])
        matters = ever != last or (entry and entry.family == "reaching")
        looser = f" (at any step {ever:.1%})" if ever is not None and matters else ""
        evaluation = f"success {last:.1%}{looser}, {evaluation}"
    spent = "{steps:,} steps, {episodes:,} episodes, {train_seconds:.1f} s".format_map(summary)
    return [("Evaluation", evaluation), ("Training", f"{training}, {spent}")]


def training_lines(summary: Mapping[str, Any]) -> str:
    rows = [*training_rows(summary), ("Policy", summary["policy"])]
    return "\n".join(f"{label:16}{text}" for label, text in rows)


def outcome_lines(summary: Mapping[str, Any]) -> str:
    """From the fields of `session_summary`."""
    text = f"Session {summary['session']}: {summary['status']}"
    if summary["status"] == "finished":
        text += f"\nChosen reward   r{summary['chosen_revision']}\n{training_lines(summary)}"
    return text


def finding_line(finding: Finding, trained: bool) -> str:
    when = " after training" if trained else ""
    place = f", line {finding.lines[0]}" if finding.lines else ""
    witness = f" ({finding.witness})" if finding.witness else ""
    return f"{finding.severity}{when} [{finding.kind}]{place}: {finding.message}{witness}"


def finding_lines(check: Check | None, trained: bool) -> Iterator[str]:
    for index, finding in enumerate(check.report.findings if check else ()):
        dismissed = " (dismissed)" if check and index in check.dismissed else ""
        yield f"{finding_line(finding, trained)}{dismissed}"
