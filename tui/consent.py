"""What would run, and with what rights, if the viewer ran a session's code."""

from rewardlab.engine.tasks.catalog import runs_on_kernel
from rewardlab.engine.tasks.spec import TaskSpec

MOST_CHARS = 200


def what_would_run(task: TaskSpec) -> list[str]:
    """The gravest first. It reads the spec, which is what runs; the brief could say anything."""
    return [
        *_building(task),
        *_listed("It sets the variables", [f"{k}={v}" for k, v in task.variables.items()]),
        *_grants(task),
        "Its reward runs on your machine, in a sandbox. Watching runs nothing.",
        *_listed("Its expressions run too", [f"{k} = {v}" for k, v in task.expressions.items()]),
        *_listed("It passes the arguments", [f"{k}={v!r}" for k, v in task.arguments.items()]),
        *_listed("It works in the folder", [task.folder] if task.folder else []),
        *_listed("It reads demonstrations from", [task.demos] if task.demos else []),
    ]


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
