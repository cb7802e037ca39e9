"""A reward file, checked and compiled. Instantiate one only in a worker that has locked down."""

import ast
import copy
import inspect
import math
import sys
import traceback
from collections.abc import Callable
from types import ModuleType
from typing import Any

import numpy as np

from rewardlab.engine.outcomes import Failure
from rewardlab.engine.reward.static import MAX_SOURCE_CHARS, PARAMETERS, SIGNATURE, first_fault

# The brackets tell Python that there is no such file to open for a traceback.
FILENAME = "<reward>"
_MODULE_NAME = "__reward__"
_MAX_MESSAGE_CHARS = 500


class RewardFailed(Exception):
    def __init__(self, failure: Failure) -> None:
        super().__init__(str(failure))
        self.failure = failure


class RewardProgram:
    def __init__(self, source: str) -> None:
        if len(source) > MAX_SOURCE_CHARS:
            raise _invalid(
                f"the reward has {len(source):,} characters; the limit is {MAX_SOURCE_CHARS:,}"
            )
        try:
            self.tree = ast.parse(source, FILENAME)
            self._code = compile(self.tree, FILENAME, "exec", dont_inherit=True)
            fault = first_fault(self.tree)
        except SyntaxError as error:
            raise _invalid(f"{type(error).__name__}: {error.msg}", error.lineno) from None
        except ValueError as error:
            raise _invalid(f"the reward isn't valid text: {error}") from None
        except (RecursionError, MemoryError):  # The parser reports a full stack as either.
            raise _invalid("the reward is nested too deeply to compile") from None
        if fault:
            raise RewardFailed(fault)
        self.source = source
        self._fits_the_call = False
        self._names: dict[str, Any] = {}

    def rewritten(self, tree: ast.Module, names: dict[str, Any]) -> "RewardProgram":
        """The same reward with `tree` as its code, and `names` among its globals."""
        other = copy.copy(self)
        other._code, other._names = compile(tree, FILENAME, "exec", dont_inherit=True), names
        return other

    def instantiate(self) -> Callable[..., Any]:
        """Run the file in fresh globals and return its `reward_fn`."""
        module = ModuleType(_MODULE_NAME)
        scope = vars(module)
        # The builtins stay whole: numpy's C code takes `open` and `__import__` from its caller's.
        scope.update(math=math, np=np, **self._names)
        # dataclasses and typing look a class's module up by name.
        sys.modules[_MODULE_NAME] = module
        exec(self._code, scope)
        function: Callable[..., Any] = scope.get("reward_fn", NotImplemented)
        if not self._fits_the_call:
            _check_signature(function)
            self._fits_the_call = True
        return function


def _check_signature(function: Any) -> None:
    try:
        inspect.signature(function, follow_wrapped=False).bind(*PARAMETERS)
    except (TypeError, ValueError):
        raise _invalid(f"once the file has run, it must be possible to call {SIGNATURE}") from None


def failure_of(error: BaseException) -> Failure | None:
    """Describe an exception that is the reward's fault. Any other gives None."""
    if isinstance(error, RewardFailed):
        return error.failure
    lines = [
        line
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_filename == FILENAME
    ]
    if not lines:
        return None
    if isinstance(error, MemoryError):
        message = _describe(error, "MemoryError", "the reward used up the memory it is allowed")
        return Failure(kind="memory", message=message, line=lines[-1])
    return Failure(kind="crash", message=_describe(error, type(error).__name__), line=lines[-1])


def _describe(error: BaseException, name: str, default: str = "") -> str:
    try:
        detail = str(error) or default
    except BaseException:  # The reward may have written this `__str__`.
        detail = default
    message = f"{name}: {detail}" if detail else name
    if len(message) > _MAX_MESSAGE_CHARS:
        message = message[:_MAX_MESSAGE_CHARS] + "…"
    return _encodable(message)


def _invalid(message: str, line: int | None = None) -> RewardFailed:
    return RewardFailed(Failure(kind="invalid", message=_encodable(message), line=line))


def _encodable(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()
