"""An environment's code: what a model reads of it, and what it mentions."""

import ast
import contextlib
import inspect
import textwrap
import tokenize
from collections.abc import Iterator
from typing import Any

from rewardlab.engine.tasks.spec import TaskSpec

_FRAMEWORKS = ("builtins", "typing", "abc", "gymnasium", "minigrid")


def source_of(spec: TaskSpec, env: Any) -> str:
    """The factory's file, then the environment's classes that are elsewhere."""
    pieces, file = [], spec.factory and str(spec.factory[0])
    if file:
        with tokenize.open(file) as opened:
            pieces.append(opened.read())
    return "\n\n".join(pieces + [text for place, text in _classes(env) if place != file])


def may_report_success(env: Any) -> bool:
    """Some set the key only on success, which random actions may never see."""
    for _, text in _classes(env):
        with contextlib.suppress(SyntaxError):
            for node in ast.walk(ast.parse(textwrap.dedent(text))):
                match node:
                    case ast.Constant(value="is_success") | ast.keyword(arg="is_success"):
                        return True
    return False


def _classes(env: Any) -> Iterator[tuple[str | None, str]]:
    """The file and source of its class, and of its bases and wrappers but for the frameworks'."""
    kinds, layer = [*type(env.unwrapped).__mro__], env
    while layer is not env.unwrapped:
        kinds, layer = [*kinds, *type(layer).__mro__], layer.env
    for kind in dict.fromkeys(kinds):
        if kind is kinds[0] or kind.__module__.partition(".")[0] not in _FRAMEWORKS:
            with contextlib.suppress(OSError, TypeError):  # A compiled class has no source.
                yield inspect.getsourcefile(kind), inspect.getsource(kind)
