"""Results in the shape that `--json` prints."""

from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import Any

from rewardlab.engine.frozen import Frozen
from rewardlab.engine.outcomes import Training
from rewardlab.sessions.state import SessionState, Status
from rewardlab.sessions.store import Session
from rewardlab.sessions.trained import Trained


class Digest(Frozen):
    """What a session's log alone says. Fields that aren't set are left out of a summary."""

    task: str
    task_name: str
    model: str
    model_calls: int
    revisions: int
    strategy: str
    preset: str
    seed: int
    tokens: int
    probes: int
    training_steps: int
    started: str
    goal: str = ""
    forked_from: str = ""
    caps_reached: tuple[str, ...] = ()
    cause: str = ""
    control_success_rate: float | None = None
    control_return: float = 0
    chosen_revision: int = 0
    reward_source: str = ""
    faults: int = 0
    trained: Trained | None = None


def training_summary(training: Training, folder: Path) -> dict[str, Any]:
    """Of a run that was evaluated."""
    return _in_folder(_trained(training), folder)


def session_summary(session: Session, state: SessionState) -> dict[str, Any]:
    return placed(digest_of(state), session, state.status(session.runner_alive()))


def placed(digest: Digest, session: Session, status: Status) -> dict[str, Any]:
    """With what depends on where the session is, and on its runner."""
    summary = {"session": session.id, "status": status, "name": session.name}
    summary |= digest.model_dump(mode="json", exclude_unset=True, exclude={"trained"})
    return summary | (_in_folder(digest.trained, session.folder) if digest.trained else {})


def digest_of(state: SessionState) -> Digest:
    spec, origin, final = state.spec, state.origin, state.chosen
    known: dict[str, Any] = {
        "goal": spec.goal or spec.task.goal,
        "forked_from": origin and f"{origin.session}:r{origin.revision}",
        "caps_reached": state.caps_reached,
        "cause": state.ended and state.ended.cause,
    }
    known = {name: value for name, value in known.items() if value}
    if state.control and state.control.result and state.control.last:
        known["control_success_rate"] = state.control.last.success_rate
        known["control_return"] = state.control.last.task_return
    if final and final.result and final.revision is not None:
        known["chosen_revision"] = final.revision
        known["reward_source"] = state.revisions[final.revision].revision.source
        if check := state.revisions[final.revision].check:
            known["faults"] = sum(finding.severity == "fault" for finding in check.standing)
        known["trained"] = _trained(final.result)
    return Digest(
        task=spec.task.env,
        task_name=spec.task.name,
        model=spec.model,
        model_calls=state.model_calls,
        revisions=len(state.revisions),
        strategy=spec.strategy,
        preset=spec.preset,
        seed=spec.seed,
        tokens=state.tokens,
        probes=state.probes,
        training_steps=state.training_steps,
        started=datetime.fromtimestamp(state.started).astimezone().isoformat("T", "seconds"),
        **known,
    )


def _trained(training: Training) -> Trained:
    assert training.evaluation and training.last and training.policy
    return Trained(
        **training.evaluation.model_dump(exclude={"episodes"}),
        train_success_rate=training.train_success_rate,
        train_return=training.last.task_return,
        steps=training.last.steps,
        episodes=training.last.episodes,
        train_seconds=training.last.seconds,
        policy=training.policy,
    )


def _in_folder(trained: Trained, folder: Path) -> dict[str, Any]:
    return asdict(trained) | {"policy": str(folder / Path(trained.policy).name)}
