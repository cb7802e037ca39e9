"""From a user's choices and settings to a session's spec."""

from typing import Any

from pydantic import ValidationError

from rewardlab.engine.designers.choose import resolve_model
from rewardlab.engine.designers.redaction import Redactor
from rewardlab.engine.diagnosis.triggers import TRIGGERS
from rewardlab.engine.errors import UsageError, first_problem
from rewardlab.engine.pool.modules import Pool
from rewardlab.engine.presets import check_network, method_for
from rewardlab.engine.spec import SHARES_OF_THE_STEP_CAP, SessionSpec
from rewardlab.engine.strategies.catalog import sized, strategy_named
from rewardlab.engine.tasks.catalog import family_of
from rewardlab.engine.tasks.resolve import resolve_task
from rewardlab.engine.tasks.spec import Family, TaskSpec
from rewardlab.sessions.blocking import wait_for
from rewardlab.sessions.inspection import describe_task
from rewardlab.sessions.settings import Settings, laid_over, load_settings, valid_settings


def make_spec(
    task: TaskSpec | str,
    *,
    reward: str | None = None,
    pool: Pool = (),
    goal: str | None = None,
    seed: int = 0,
    auto: bool = False,
    **flags: Any,
) -> SessionSpec:
    """`reward` is source code. `flags` are fields of `Settings`, and None leaves one as it is set.

    Any but a built-in task is tried out first, so that one that can't run leaves no session.
    """
    if pool and not flags.get("strategy"):
        flags["strategy"] = "mlref"
    settings = load_settings(**flags)
    strategy_named(settings.strategy)
    task = resolve_task(task) if isinstance(task, str) else task
    given = {"reward": reward, "pool": pool, "goal": goal}
    _refuse_keys({"task": task.model_dump(), **given})
    spec = {"seed": seed, "auto": auto, "prompts": settings.templates, **given}
    return spec_from(settings, task, family_for(task), **spec)


def family_for(task: TaskSpec) -> Family:
    return (task.is_stock and family_of(task)) or wait_for(describe_task(task)).family


def spec_from(settings: Settings, task: TaskSpec, family: Family, **fields: Any) -> SessionSpec:
    changes: dict[str, Any] = dict(settings.method)
    asked = {name: changes.pop(name) for name in ("rounds", "candidates") if name in changes}
    shape = valid_settings("method", **asked) if asked else settings
    rounds = settings.rounds if shape.rounds is None else shape.rounds
    candidates = shape.candidates or settings.candidates
    sizes, probes = sized(
        settings.strategy, settings.preset, rounds, candidates, settings.max_probes
    )
    method: dict[str, Any] = method_for(settings.preset, task, family).model_dump()
    method |= sizes | settings.model_dump(include={"checker"}, exclude_none=True)
    if settings.probe_steps is not None:
        method["probe"] |= {"amount": settings.probe_steps, "unit": "steps"}
    caps = (settings.max_calls, settings.max_tokens, settings.max_training_steps, probes)
    spec = checked_spec(
        {
            **settings.model_dump(include={"base_url", "strategy", "preset", "idle_minutes"}),
            **settings.model_dump(include={"workers", "parallel_calls"}),
            "task": task,
            "model": resolve_model(settings.model, settings.preset, settings.base_url),
            "method": laid_over(method, changes),
            "caps": dict(zip(("calls", "tokens", "steps", "probes"), caps, strict=True)),
            **fields,
        }
    )
    check_network(spec.method.learner, family, "learner.network")
    return spec


def checked_spec(fields: dict[str, Any]) -> SessionSpec:
    try:
        spec = SessionSpec.model_validate(fields)
    except ValidationError as error:
        raise UsageError(first_problem(error)) from None
    if unknown := [name for name in spec.method.thresholds.off if name not in TRIGGERS]:
        raise UsageError(f"No trigger {unknown[0]!r}. There is: {', '.join(TRIGGERS)}.")
    if spec.pool and not (spec.strategy == "mlref" and spec.method.mlref.pool):
        raise UsageError("Only the mlref strategy, with its pool on, can start from a pool.")
    fewest = SHARES_OF_THE_STEP_CAP * spec.method.learner.steps_per_update
    if spec.caps.steps and spec.caps.steps < fewest:
        raise UsageError(f"On this task, the cap on training steps must be at least {fewest:,}.")
    return spec


def _refuse_keys(given: dict[str, Any]) -> None:
    for name, value in given.items():
        if Redactor().hide(repr(value)) != repr(value):
            raise UsageError(
                f"The {name} holds one of your keys. It would be saved in the session and handed "
                "to a worker, so take it out."
            )
