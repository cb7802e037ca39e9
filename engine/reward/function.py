"""Turns a live function into a reward file. Workers get source, never objects."""

import ast
import builtins
import inspect
import math
import re
import sys
import textwrap
from types import FunctionType, ModuleType
from typing import Any

from rewardlab.engine.errors import UsageError
from rewardlab.engine.reward.blocks import parse
from rewardlab.engine.reward.statements import global_names
from rewardlab.engine.reward.static import ALLOWED_MODULES

_REMEDY = "Put the reward in a file, or pass its source as text."


def source_of_function(function: Any) -> str:
    """With the modules, helper functions and plain data that it names, at their present values."""
    file = _File()
    file.define("reward_fn", function)
    return "\n\n".join(filter(None, ["".join(file.imports), *file.definitions]))


class _File:
    def __init__(self) -> None:
        self.imports: list[str] = []
        self.definitions: list[str] = []
        self._values: dict[str, Any] = {}

    def define(self, name: str, value: Any) -> None:
        """Copy a function in under `name`, after all that it names."""
        if not self._is_new(name, value):
            return
        function = inspect.unwrap(value)
        source, node = _read(name, function)
        source = re.sub(rf"^def\s+{node.name}\b", f"def {name}", source, count=1, flags=re.M)
        known = function.__globals__ | _enclosed(function) | _defaults(function, node)
        for used in sorted(global_names(source)[0]):
            if used in known:
                self._carry(used, known[used])
            elif not hasattr(builtins, used) and used not in ("math", "np"):
                raise UsageError(f"{node.name} uses {used}, which isn't defined. {_REMEDY}")
        self.definitions.append(source)

    def _carry(self, name: str, value: Any) -> None:
        if line := _import_line(name, value):
            if self._is_new(name, value):
                self.imports.append(f"{line}\n")
        elif isinstance(inspect.unwrap(value), FunctionType):
            self.define(name, value)
        elif self._is_new(name, value):
            self.definitions.append(f"{name} = {_literal(name, value)}\n")

    def _is_new(self, name: str, value: Any) -> bool:
        new = name not in self._values
        if self._values.setdefault(name, value) is not value:
            raise UsageError(f"The reward and its helpers mean two things by {name}. Rename one.")
        return new


def _read(name: str, function: Any) -> tuple[str, ast.FunctionDef]:
    if not isinstance(function, FunctionType) or function.__name__ == "<lambda>":
        kind = "lambda" if isinstance(function, FunctionType) else type(function).__name__
        raise UsageError(f"{name} is a {kind}, and only a plain `def` can be copied. {_REMEDY}")
    try:
        source = textwrap.dedent(inspect.getsource(function))
    except OSError:
        raise UsageError(f"Python kept no source for {function.__name__}. {_REMEDY}") from None
    match parse(source):
        case ast.Module(body=[ast.FunctionDef() as node]):
            inner = {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
            rebound = (each.names for each in ast.walk(node) if isinstance(each, ast.Nonlocal))
            if any(inner & {*names} & {*function.__code__.co_freevars} for names in rebound):
                raise UsageError(f"{node.name} uses `nonlocal`. Keep that value in `state`.")
            return source, node
    raise UsageError(f"The source of {function.__name__} doesn't stand by itself. {_REMEDY}")


def _enclosed(function: FunctionType) -> dict[str, Any]:
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    return {name: cell.cell_contents for name, cell in cells}


def _defaults(function: FunctionType, node: ast.FunctionDef) -> dict[str, Any]:
    """`k=k` took its value when the function was defined, and `k` may have moved on since."""
    written = [*node.args.defaults, *filter(None, node.args.kw_defaults)]
    values = [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
    pairs = zip(written, values, strict=False)
    return {each.id: value for each, value in pairs if isinstance(each, ast.Name)}


def _import_line(name: str, value: Any) -> str | None:
    """For a module, or a function or class from one that a reward may import."""
    if isinstance(value, ModuleType):
        own, line = value.__name__, f"import {value.__name__}"
    else:
        home, own = getattr(value, "__module__", None) or "", getattr(value, "__name__", "")
        allowed = home.partition(".")[0] in ALLOWED_MODULES
        if not allowed or getattr(sys.modules.get(home), own, None) is not value:
            return None
        line = f"from {home} import {own}"
    return line if own == name else f"{line} as {name}"


def _literal(name: str, value: Any) -> str:
    kind = type(value)
    if kind is float and not math.isfinite(value):
        return f"float('{value}')"
    if value is None or kind in (bool, int, float, str, bytes, range):
        return repr(value)
    if kind is dict:
        pairs = (f"{_literal(name, key)}: {_literal(name, item)}" for key, item in value.items())
        return f"{{{', '.join(pairs)}}}"
    if kind in (list, tuple, set, frozenset):
        items = f"[{', '.join(_literal(name, item) for item in value)}]"
        return items if kind is list else f"{kind.__name__}({items})"
    if kind.__module__ == "numpy" and getattr(getattr(value, "dtype", 0), "kind", "O") in "biuf":
        array = f"np.array({_literal(name, value.tolist())}, '{value.dtype}')"
        return array if kind.__name__ == "ndarray" else f"{array}[()]"
    what = "class" if isinstance(value, type) else kind.__name__
    raise UsageError(
        f"The reward uses {name}, which is or holds a {what}. Only modules, plain functions, "
        f"numbers, text, arrays and containers of those can go with it to a worker. {_REMEDY}"
    )
