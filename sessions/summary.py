"""Results in the shape that `--json` prints."""

from datetime import datetime
from pathlib import Path
from typing import Any

from rewardlab.engine.outcomes import Training
from rewardlab.sessions.state import SessionState
from rewardlab.sessions.store import Session


def training_summary(training: Training, folder: Path) -> dict[str, Any]:
    """Of a run that was evaluated."""
    assert training.evaluation and training.last and training.policy
    return {
        "success_rate": training.evaluation.success_rate,
        "any_step_success_rate": training.evaluation.any_step_success_rate,
        "mean_return": training.evaluation.mean_return,
        "train_success_rate": training.train_success_rate,
        "train_return": training.last.task_return,
        "steps": training.last.steps,
        "episodes": training.last.episodes,
        "train_seconds": training.last.seconds,
        "policy": str(folder / training.policy),
    }


def session_summary(session: Session, state: SessionState) -> dict[str, Any]:
    summary: dict[str, Any] = {
        "session": session.id,
        "status": state.status(session.runner_alive()),
        "task": state.spec.task.env,
        "model": state.spec.model,
        "model_calls": state.model_calls,
        "revisions": len(state.revisions),
        "strategy": state.spec.strategy,
        "preset": state.spec.preset,
        "seed": state.spec.seed,
        "tokens": state.tokens,
        "started": datetime.fromtimestamp(state.started).astimezone().isoformat("T", "seconds"),
    }
    if state.ended and state.ended.cause:
        summary["cause"] = state.ended.cause
    if state.control and state.control.result and state.control.last:
        summary["control_success_rate"] = state.control.last.success_rate
        summary["control_return"] = state.control.last.task_return
    final = state.chosen
    if final and final.result and final.revision is not None:
        summary["chosen_revision"] = final.revision
        summary["reward_source"] = state.revisions[final.revision].revision.source
        if check := state.revisions[final.revision].check:
            summary["faults"] = sum(finding.severity == "fault" for finding in check.standing)
        summary |= training_summary(final.result, session.folder)
    return summary
