"""Which sessions may run here. One that was copied in could hold anything."""

import hashlib
from pathlib import Path

from rewardlab.engine.errors import UsageError
from rewardlab.engine.files import home, write_atomically
from rewardlab.engine.spec import SessionSpec
from rewardlab.engine.tasks.catalog import runs_on_kernel
from rewardlab.engine.tasks.spec import Grants, TaskSpec

MOST_CHARS = 200


def trust(session_id: str, spec: SessionSpec) -> None:
    """The mark is kept outside the session's folder, so that it can't arrive with a copy."""
    write_atomically(_mark(session_id), _digest(spec))


def forget(session_id: str) -> None:
    _mark(session_id).unlink(missing_ok=True)


def is_trusted(session_id: str, spec: SessionSpec) -> bool:
    mark = _mark(session_id)
    return mark.exists() and mark.read_bytes() == _digest(spec)


def refuse_unless_harmless(session_id: str, spec: SessionSpec) -> None:
    """For someone else's session: all that it runs must be a reward, in the sandbox."""
    task = spec.task
    own_code = ":" in task.env or task.arguments or task.variables or _expressions(task)
    if _designing(spec) or own_code or task.folder or task.allow != Grants():
        raise UsageError(
            f"Session {session_id} wasn't made here, and going on would do more than run its "
            "reward in the sandbox:\n"
            + "".join(f"- {line}\n" for line in [*_designing(spec), *what_would_run(task)])
            + "If you trust whoever made it, add --trust."
        )


def what_would_run(task: TaskSpec) -> list[str]:
    """The gravest first. It reads the spec, which is what runs; the brief could say anything."""
    return [
        *_building(task),
        *_listed("It sets the variables", [f"{k}={v}" for k, v in task.variables.items()]),
        *_grants(task),
        "Its reward runs on your machine, in a sandbox. Watching runs nothing.",
        *_listed("Its expressions run too", _expressions(task)),
        *_listed("It passes the arguments", [f"{k}={v!r}" for k, v in task.arguments.items()]),
        *_listed("It works in the folder", [task.folder] if task.folder else []),
        *_listed("It reads demonstrations from", [task.demos] if task.demos else []),
    ]


def _expressions(task: TaskSpec) -> list[str]:
    fields = [f"{name} = {text}" for name, text in task.expressions.items()]
    return [*fields, f"reward = {task.reward}"] if task.reward else fields


def _building(task: TaskSpec) -> list[str]:
    if runs_on_kernel(task):
        return []
    module, colon, _ = task.env.rpartition(":")
    if task.factory:
        what = f"That runs the file {_clipped(module)}"
    elif colon:
        what = f"That imports the module {_clipped(module)}"
    else:
        what = f"It is {_clipped(task.env)}"
    return [f"Its environment is built outside the sandbox, with all your rights. {what}"]


def _grants(task: TaskSpec) -> list[str]:
    allow = task.allow
    rights = ["start programs"] * allow.subprocesses + ["open sockets"] * allow.sockets
    rights += [f"write to {path}" for path in allow.write]
    rights += [f"read {path}" for path in allow.read]
    return _listed("Inside the sandbox, its environment may", rights)


def _listed(lead: str, items: list[str]) -> list[str]:
    return [f"{lead}: {'; '.join(map(_clipped, items))}"] if items else []


def _clipped(text: str) -> str:
    """So that padding can't push the rest out of sight."""
    text = " ".join(text.split())
    left_out = len(text) - MOST_CHARS
    return f"{text[:MOST_CHARS]}… ({left_out:,} more characters)" if left_out > 0 else text


def _designing(spec: SessionSpec) -> list[str]:
    provider, _, command = spec.model.partition(":")
    return [
        *_listed("It runs the shell command", [command] if provider == "command" else []),
        *_listed("It sends prompts and your key to", [spec.base_url] if spec.base_url else []),
        *_listed("It runs the prompt templates in", [spec.prompts] if spec.prompts else []),
    ]


def _mark(session_id: str) -> Path:
    return home() / "trusted" / session_id


def _digest(spec: SessionSpec) -> bytes:
    """Of what decides which code runs. New settings of other kinds leave it as it is."""
    parts = spec.model_dump_json(
        include={"task", "model", "base_url", "prompts"}, exclude_defaults=True
    )
    return hashlib.sha256(parts.encode()).hexdigest().encode()
