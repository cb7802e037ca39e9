"""What can be said against a reward file without running it.

These checks give early, clear messages. They are no security boundary: the worker's sandbox is.
"""

import ast
from collections.abc import Iterator

from rewardlab.engine.outcomes import Failure

MAX_SOURCE_CHARS = 100_000
PARAMETERS = ("obs", "action", "reward", "terminated", "truncated", "info", "state")
SIGNATURE = f"reward_fn({', '.join(PARAMETERS)})"
EMPTY_REWARD = f"def {SIGNATURE}:\n    return reward, state\n"

ALLOWED_MODULES = frozenset(
    {
        *("math", "cmath", "numpy", "decimal", "fractions", "numbers", "random", "statistics"),
        *("array", "bisect", "collections", "copy", "graphlib", "heapq", "queue", "struct"),
        *("contextlib", "functools", "itertools", "operator"),
        *("__future__", "abc", "dataclasses", "enum", "types", "typing", "typing_extensions"),
        *("difflib", "hashlib", "json", "re", "string", "textwrap", "unicodedata", "zlib"),
        *("datetime", "logging", "pprint", "sys", "time", "traceback", "warnings"),
    }
)
_DENIED_BUILTINS = frozenset({"breakpoint", "compile", "eval", "exec", "help", "input", "open"})
_INTERNALS = frozenset(
    {
        *("__builtins__", "__import__", "__loader__", "__spec__", "__subclasses__"),
        *("__closure__", "__code__", "__globals__"),
        *("_getframe", "f_back", "f_builtins", "f_globals", "f_locals", "gi_frame", "tb_frame"),
    }
)
_NEVER_TRUE = frozenset(
    {"__name__ == '__main__'", "'__main__' == __name__", "TYPE_CHECKING", "typing.TYPE_CHECKING"}
)
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)


def first_fault(tree: ast.Module) -> Failure | None:
    denial = min(_denials(tree), key=lambda failure: failure.line or 0, default=None)
    return denial or _interface_fault(tree)


def _denials(tree: ast.Module) -> Iterator[Failure]:
    nodes = list(_reachable(tree, into_scopes=True))
    # `open` and `input` are also natural names for a variable.
    denied_names = (_DENIED_BUILTINS - {_name_bound_by(node) for node in nodes}) | _INTERNALS
    for node in nodes:
        match node:
            case ast.Import(names=aliases):
                yield from _denied_imports([alias.name for alias in aliases], node.lineno)
            case ast.ImportFrom(module=module, level=level):
                yield from _denied_imports(["." * level + (module or "")], node.lineno)
            case ast.Name(id=name) if name in denied_names:
                yield Failure(kind="denied", message=f"a reward can't use {name}", line=node.lineno)
            case ast.Attribute(attr=name) if name in _INTERNALS:
                yield Failure(kind="denied", message=f"a reward can't use {name}", line=node.lineno)


def _denied_imports(modules: list[str], line: int) -> Iterator[Failure]:
    for module in modules:
        if module.partition(".")[0] not in ALLOWED_MODULES:
            message = (
                f"a reward can't import {module}: only numpy, math and standard modules "
                "that compute, such as collections and itertools"
            )
            if module.partition(".")[0] == "np":
                message = "there is no module np. Delete this line: `np` is numpy, and is in scope"
            yield Failure(kind="denied", message=message, line=line)


def _interface_fault(tree: ast.Module) -> Failure | None:
    bindings = [
        node for node in _reachable(tree, into_scopes=False) if _name_bound_by(node) == "reward_fn"
    ]
    if not bindings:
        return Failure(kind="invalid", message=f"expected def {SIGNATURE} at the top level")
    function = bindings[-1]
    # What an assignment or a decorator yields is known only once the file has run.
    if not isinstance(function, ast.FunctionDef | ast.AsyncFunctionDef) or function.decorator_list:
        return None
    if isinstance(function, ast.AsyncFunctionDef):
        message = "reward_fn must be a plain function, not async"
    elif any(
        isinstance(node, ast.Yield | ast.YieldFrom)
        for node in _reachable(function, into_scopes=False)
    ):
        message = "reward_fn must return its result, not yield it"
    elif not _fits_the_call(function.args):
        message = f"expected {SIGNATURE}, got reward_fn({ast.unparse(function.args)})"
    else:
        return None
    return Failure(kind="invalid", message=message, line=function.lineno)


def _fits_the_call(arguments: ast.arguments) -> bool:
    names = [argument.arg for argument in arguments.posonlyargs + arguments.args]
    required = len(names) - len(arguments.defaults)
    # The call is positional: a parameter may be renamed, but one that moved gets another's value.
    moved = any(name in PARAMETERS and PARAMETERS.index(name) != i for i, name in enumerate(names))
    return (
        required <= len(PARAMETERS)
        and (len(names) >= len(PARAMETERS) or arguments.vararg is not None)
        and None not in arguments.kw_defaults
        and not moved
    )


def _reachable(root: ast.AST, *, into_scopes: bool) -> Iterator[ast.AST]:
    """The nodes under `root` in source order, without blocks that never run in a worker."""
    pending = list(ast.iter_child_nodes(root))[::-1]
    while pending:
        node = pending.pop()
        yield node
        if isinstance(node, ast.If) and ast.unparse(node.test) in _NEVER_TRUE:
            pending += node.orelse[::-1]
        elif into_scopes or not isinstance(node, (*_FUNCTIONS, ast.ClassDef)):
            pending += list(ast.iter_child_nodes(node))[::-1]


def _name_bound_by(node: ast.AST) -> str | None:
    match node:
        case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
            return name
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return node.name
        case ast.alias():
            return node.asname or node.name
    return None
