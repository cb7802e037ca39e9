"""An environment's code: what a model reads of it, what it mentions, and whether it has changed."""

import ast
import contextlib
import hashlib
import inspect
import sys
import textwrap
import tokenize
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import rewardlab.engine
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


def edition_of(spec: TaskSpec) -> str:
    """A digest of the user's code that is loaded, whatever its comments and layout."""
    folders = (spec.folder, spec.factory and spec.factory[0].parent)
    theirs = tuple(f"{folder}/" for folder in folders if folder)
    others = (f"{sys.prefix}/", f"{sys.base_prefix}/lib/", *rewardlab.engine.__path__)
    files = {
        getattr(each, "__dict__", {}).get("__file__") or "" for each in [*sys.modules.values()]
    }
    digest = hashlib.sha256()
    for file in sorted(files):
        if file.startswith(theirs) and file.endswith(".py") and not file.startswith(others):
            with contextlib.suppress(OSError, SyntaxError):
                digest.update(ast.dump(ast.parse(Path(file).read_bytes())).encode())
    return digest.hexdigest()[:16] if theirs else ""


def _classes(env: Any) -> Iterator[tuple[str | None, str]]:
    """The file and source of its class, and of its bases and wrappers but for the frameworks'."""
    kinds, layer = [*type(env.unwrapped).__mro__], env
    while layer is not env.unwrapped:
        kinds, layer = [*kinds, *type(layer).__mro__], layer.env
    for kind in dict.fromkeys(kinds):
        if kind is kinds[0] or kind.__module__.partition(".")[0] not in _FRAMEWORKS:
            with contextlib.suppress(OSError, TypeError):  # A compiled class has no source.
                yield inspect.getsourcefile(kind), inspect.getsource(kind)
