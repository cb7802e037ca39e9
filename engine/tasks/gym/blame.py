"""Keeps the environment's failures apart from the reward's and from ours."""

import sysconfig
import traceback
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import ParamSpec, TypeVar

import rewardlab.engine
from rewardlab.engine.errors import NotGranted, RewardlabError, UsageError

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

_OURS = (*rewardlab.engine.__path__, "<frozen")
_LIBRARIES = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib"))
_MOST_CHARS = 500
_EXPRESSIONS = {"is_success": "success expression", "task.reward": "task's reward expression"}


def runs_environment(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Whatever this function raises is the environment's doing."""

    @wraps(function)
    def in_the_environment(*arguments: Parameters.args, **named: Parameters.kwargs) -> Result:
        try:
            return function(*arguments, **named)
        except (RewardlabError, MemoryError):
            raise
        except (Exception, SystemExit) as error:
            raise _explain(error) from error

    return in_the_environment


def is_environment_entry(function_name: str) -> bool:
    """Whether the frames above this one in a stack are the environment's."""
    return function_name == "in_the_environment"


def place_in(stack: traceback.StackSummary) -> str:
    """The innermost line of the user's own code or, failing that, of a library's."""
    theirs = [frame for frame in stack if not frame.filename.startswith(_OURS)]
    frames = [frame for frame in theirs if not frame.filename.startswith(_LIBRARIES)] or theirs
    if not frames:
        return ""
    return f" ({Path(frames[-1].filename).name}, line {frames[-1].lineno}, in {frames[-1].name})"


def _explain(error: BaseException) -> UsageError:
    stack = traceback.StackSummary.extract(
        traceback.walk_tb(error.__traceback__), lookup_lines=False
    )
    what = f"{type(error).__name__}: {str(error)[:_MOST_CHARS]}".removesuffix(": ")
    if field := next((frame.filename[1:-1] for frame in stack if _is_expression(frame)), None):
        subject = _EXPRESSIONS.get(field, f"expression for {field!r}")
        return UsageError(
            f"The {subject} raised {what}. It can use obs, action, reward, terminated, truncated, "
            "info, episode_return, env, math and np."
        )
    kind = UsageError
    remedy = "Mend the environment, or the `arguments` that it gets from a task file."
    if isinstance(error, ImportError) or "NotInstalled" in what:
        remedy = "Install what it needs in the Python environment that rewardlab is in."
    elif "values to unpack" in what and not place_in(stack):
        remedy = "Gymnasium's `reset` returns 2 values, and its `step` 5: see its migration guide."
    elif isinstance(error, PermissionError) or "ermission denied" in what:
        kind = NotGranted
        remedy = "If the sandbox refused it, list the path under [allow] in a task file."
    return kind(f"The environment raised {what}{place_in(stack)}. {remedy}")


def _is_expression(frame: traceback.FrameSummary) -> bool:
    return frame.name == "<module>" and frame.filename.startswith("<") and frame.lineno == 1
