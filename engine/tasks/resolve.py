"""From a task's name or TOML file, and the flags that go with it, to a `TaskSpec`."""

import ast
from pathlib import Path

from pydantic import ValidationError

from rewardlab.engine.errors import UsageError, first_problem
from rewardlab.engine.files import read_text, read_toml
from rewardlab.engine.tasks.names import find_environment
from rewardlab.engine.tasks.spec import MAX_CONTEXT_CHARS, Grants, TaskSpec

_KEYS = [name for name in TaskSpec.model_fields if name != "folder"]
_OUR_FIELDS = ("step_count", "max_steps", "is_success")


def resolve_task(
    task: str,
    *,
    success: str | None = None,
    context: Path | None = None,
    demos: Path | None = None,
    max_steps: int | None = None,
) -> TaskSpec:
    """A flag replaces the task file's setting."""
    is_file = task.lower().endswith(".toml")
    folder = Path(task).expanduser().absolute().parent if is_file else Path.cwd()
    written = read_toml(Path(task).expanduser(), _KEYS) if is_file else {"env": task}
    flags = {
        "success": success,
        "max_steps": max_steps,
        "context": context and str(context.absolute()),
        "demos": demos and str(demos.absolute()),
    }
    try:
        given = {key: value for key, value in flags.items() if value is not None}
        spec = TaskSpec.model_validate(written | given)
    except ValidationError as error:
        raise UsageError(f"{task}: {first_problem(error)}") from None
    check_expressions(spec)
    return _placed(spec, folder)


def _placed(spec: TaskSpec, folder: Path) -> TaskSpec:
    """With its name exact, and its paths taken from `folder`."""

    def place(path: str) -> str:
        found = (folder / Path(path).expanduser()).resolve()
        if not found.exists():
            raise UsageError(f"There is no {found}, which the task names.")
        return str(found)

    env = find_environment(spec.env, folder)
    allowed = spec.allow.model_dump()
    allowed["read"] = tuple(map(place, spec.allow.read))
    # These needn't exist yet: the worker makes them.
    allowed["write"] = tuple(
        str((folder / Path(p).expanduser()).resolve()) for p in spec.allow.write
    )
    placed = {
        "env": env,
        "folder": str(folder) if ":" in env or spec.arguments else None,
        "context": spec.context and read_text(Path(place(spec.context)), MAX_CONTEXT_CHARS),
        "demos": spec.demos and place(spec.demos),
        "allow": Grants(**allowed),
    }
    return spec.but(**placed)


def check_expressions(spec: TaskSpec) -> None:
    if taken := [name for name in spec.info if name in _OUR_FIELDS]:
        raise UsageError(f"[info] can't set {taken[0]!r}. Use `success` or `max_steps` for that.")
    expressions = (*spec.info.values(), spec.success, spec.reward)
    for text in (each for each in expressions if each is not None):
        try:
            ast.parse(text.strip(), mode="eval")
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            cause = error.msg if isinstance(error, SyntaxError) else type(error).__name__
            raise UsageError(f"{text[:200]!r} isn't a Python expression: {cause}.") from None
