"""The Python API. Each function does what the command of the same name does."""

import os
import textwrap
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import JsonValue, PositiveInt, TypeAdapter, ValidationError

from rewardlab.engine.errors import RewardlabError, UsageError
from rewardlab.engine.reward.blocks import DEFINITION
from rewardlab.engine.reward.file import read_reward
from rewardlab.engine.reward.function import source_of_function
from rewardlab.engine.spec import Budget, Checker, PresetName, Seed
from rewardlab.engine.tasks.resolve import resolve_task
from rewardlab.engine.tasks.spec import TaskSpec
from rewardlab.sessions.blocking import wait_for
from rewardlab.sessions.inspection import check_reward
from rewardlab.sessions.results import CheckResult, ExportResult, SessionResult, TrainResult
from rewardlab.sessions.settings import load_settings

if TYPE_CHECKING:
    from rewardlab.sessions.experiments.costs import Cost
    from rewardlab.sessions.experiments.planning import Choices
    from rewardlab.sessions.experiments.records import Tally
    from rewardlab.sessions.experiments.reporting.analysis import Report

Names = str | Sequence[str]
Place = str | os.PathLike[str]
Reward = Place | Callable[..., Any]
"""A file's path, source text, or a plain function."""

# What only one function needs is imported there: a check starts sooner without it.


def check(
    reward: Reward,
    task: Place,
    *,
    success: str | None = None,
    demos: Place | None = None,
    max_steps: int | None = None,
    preset: PresetName | None = None,
) -> CheckResult:
    """Find a reward's faults, with no training and no model."""
    preset = load_settings(preset=preset).preset
    spec = _task(task, success, max_steps, demos=demos)
    name, source = _read(reward)
    return CheckResult(wait_for(check_reward(spec, source, preset)), source, name)


def train(
    reward: Reward | None,
    task: Place,
    *,
    success: str | None = None,
    max_steps: int | None = None,
    steps: int | None = None,
    episodes: int | None = None,
    preset: PresetName | None = None,
    seed: int = 0,
    progress: bool = True,
) -> TrainResult:
    """Train once on a reward (None: the task's own), and evaluate on the stock environment."""
    from rewardlab.sessions.progress import Bars
    from rewardlab.sessions.single_run import train_reward

    preset = load_settings(preset=preset).preset
    seed, budget = _valid("seed", Seed, seed), _budget(steps, episodes)
    spec = _task(task, success, max_steps)
    source = None if reward is None else _read(reward)[1]
    with Bars(shown=progress) as bars:
        work = train_reward(spec, source, preset, budget, seed, partial(bars.add, spec.name))
        return TrainResult.from_summary(wait_for(work))


def run(
    task: Place,
    *,
    model: str | None = None,
    base_url: str | None = None,
    strategy: str | None = None,
    preset: PresetName | None = None,
    reward: Reward | None = None,
    pool: Place | None = None,
    goal: str | None = None,
    success: str | None = None,
    context: Place | None = None,
    demos: Place | None = None,
    max_steps: int | None = None,
    rounds: int | None = None,
    candidates: int | None = None,
    probe_steps: int | None = None,
    checker: Checker | None = None,
    method: Mapping[str, Any] | None = None,
    workers: int | None = None,
    max_probes: int | None = None,
    max_calls: int | None = None,
    max_tokens: int | None = None,
    max_training_steps: int | None = None,
    seed: int = 0,
    progress: bool = True,
) -> SessionResult:
    """Design a reward in auto mode. A session that doesn't finish raises, and can be resumed."""
    from rewardlab.engine.pool.file import read_pool
    from rewardlab.sessions.launch import make_spec
    from rewardlab.sessions.runner import run_headless
    from rewardlab.sessions.store import create_session
    from rewardlab.sessions.summary import session_summary

    spec = make_spec(
        _task(task, success, max_steps, context=context, demos=demos),
        model=model,
        base_url=base_url,
        strategy=strategy,
        preset=preset,
        reward=None if reward is None else _read(reward)[1],
        pool=() if pool is None else read_pool(Path(pool).expanduser()),
        goal=goal,
        candidates=candidates,
        method=method,
        workers=workers,
        max_probes=max_probes,
        rounds=rounds,
        probe_steps=probe_steps,
        checker=checker,
        max_calls=max_calls,
        max_tokens=max_tokens,
        max_training_steps=max_training_steps,
        seed=seed,
        auto=True,
    )
    session = create_session(spec)
    run_headless(session, progress)
    summary = session_summary(session, session.load(live=False))
    if summary["status"] != "finished":
        ending = f"failed: {summary['cause']}" if "cause" in summary else "was interrupted."
        raise RewardlabError(
            f"Session {session.id} {ending}\nGo on with: rewardlab resume {session.id}"
        )
    return SessionResult.from_summary(summary)


def export(
    session: SessionResult | str, out: Place, *, revision: int | None = None, force: bool = False
) -> ExportResult:
    """Write a session's reward as a standalone file, with an example and a report."""
    from rewardlab.sessions.exporting.folder import export_session
    from rewardlab.sessions.store import find_session

    found = find_session(session if isinstance(session, str) else session.session)
    return export_session(found, Path(out).expanduser(), revision, force)


def save_pool(session: SessionResult | str, out: Place, *, force: bool = False) -> Path:
    """Write an `mlref` session's modules to a TOML file, from which another session can start."""
    from rewardlab.engine.pool.file import write_pool
    from rewardlab.sessions.store import find_session

    found = find_session(session if isinstance(session, str) else session.session)
    write_pool(path := Path(out).expanduser(), found.pool(), force)
    return path


def bench(
    suite: Place,
    out: Place,
    *,
    model: Names = (),
    base_url: str | None = None,
    tasks: Names = (),
    conditions: Names = (),
    seeds: int | None = None,
    preset: PresetName | None = None,
    method: Mapping[str, Any] | None = None,
    jobs: int | None = None,
    cluster: str | None = None,
    progress: bool = True,
) -> "Tally":
    """Run a suite, but for the cells that have ended in `out`. One that fails is only counted."""
    from rewardlab.sessions.experiments import benching

    choices = _choices(model, base_url, tasks, conditions, seeds, preset, method)
    jobs, folder = _valid("jobs", PositiveInt | None, jobs), Path(out).expanduser()
    return benching.bench(os.fspath(suite), choices, folder, jobs, cluster, progress)


def bench_costs(
    suite: Place,
    *,
    model: Names = (),
    base_url: str | None = None,
    tasks: Names = (),
    conditions: Names = (),
    seeds: int | None = None,
    preset: PresetName | None = None,
    method: Mapping[str, Any] | None = None,
) -> "dict[str, Cost]":
    """The most that each condition of a suite can spend, as `bench --dry-run` counts it."""
    from rewardlab.sessions.experiments import benching

    choices = _choices(model, base_url, tasks, conditions, seeds, preset, method)
    return benching.dry_run(os.fspath(suite), choices)


def report(*folders: Place, write: bool = True) -> "Report":
    """Analyse the runs in these folders as one, and write the report's files to the first."""
    from rewardlab.sessions.experiments.reporting import api

    return api.report(*map(Path, folders), write=write)


def _choices(
    model: Names,
    base_url: str | None,
    tasks: Names,
    conditions: Names,
    seeds: int | None,
    preset: PresetName | None,
    method: Mapping[str, Any] | None,
) -> "Choices":
    from rewardlab.sessions.experiments.planning import Choices

    def listed(name: str, given: Names) -> list[str]:
        return list(
            dict.fromkeys(_valid(name, list[str], [given] if isinstance(given, str) else given))
        )

    return Choices(
        tasks=listed("tasks", tasks),
        conditions=listed("conditions", conditions),
        seeds=_valid("seeds", PositiveInt | None, seeds),
        models=listed("model", model),
        base_url=base_url,
        preset=_valid("preset", PresetName | None, preset),
        set=_valid("method", dict[str, JsonValue], method or {}),
    )


def _task(
    task: Place, success: str | None, max_steps: int | None, **files: Place | None
) -> TaskSpec:
    if not isinstance(task, str | os.PathLike):
        raise UsageError(
            f"A task is an id, a TOML file or 'file.py:factory', not a {type(task).__name__}: "
            "each worker builds the environment for itself."
        )
    paths = {name: Path(file).expanduser() for name, file in files.items() if file is not None}
    return resolve_task(os.fspath(task), success=success, max_steps=max_steps, **paths)


def _read(reward: Reward) -> tuple[str, str]:
    """What to call it in findings, and its source."""
    if isinstance(reward, str) and ("\n" in reward or DEFINITION.match(reward)):
        return "reward", textwrap.dedent(reward)
    if isinstance(reward, str | os.PathLike):
        return os.fspath(reward), read_reward(Path(reward).expanduser())
    return "reward", source_of_function(reward)


def _budget(steps: int | None, episodes: int | None) -> Budget | None:
    if steps is not None and episodes is not None:
        raise UsageError("Give steps or episodes, not both.")
    unit, amount = ("steps", steps) if episodes is None else ("episodes", episodes)
    return None if amount is None else _valid(unit, Budget, {"amount": amount, "unit": unit})


def _valid(name: str, kind: Any, value: Any) -> Any:
    try:
        return TypeAdapter(kind).validate_python(value)
    except ValidationError as error:
        raise UsageError(f"{name}: {error.errors()[0]['msg']}.") from None
