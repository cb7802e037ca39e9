"""Which version of the user's environment a run trains on. The code is read, and never run."""

import ast
import hashlib
import re
import site
import sys
import sysconfig
import warnings
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from rewardlab.engine.tasks.spec import TaskSpec

_ENTRY_POINT = re.compile(r"([\w.]+):[\w./-]+")
_INSTALLED = (sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages())


def edition(task: TaskSpec) -> str:
    """A digest of its code, whatever the comments and layout. Empty if none is the user's."""
    dumps = [dump for _, dump in sorted(own_code(task).items())]
    return hashlib.sha256("".join(dumps).encode()).hexdigest()[:16] if dumps else ""


def own_code(task: TaskSpec) -> dict[Path, str]:
    """The environment's file and the user's modules that it may import, each with its syntax."""
    if not (task.folder and ":" in task.env):
        return {}
    roots, module = [Path(task.folder)], task.env.rpartition(":")[0]
    if task.factory:
        file = task.factory[0]
        top = next(folder for folder in file.parents if not (folder / "__init__.py").exists())
        roots += [top, file.parent]
        waiting = [file, *_files([top], ".".join(file.parent.relative_to(top).parts))]
    else:
        roots += _checkout_of(module.partition(".")[0])
        waiting = [*_files(roots, module)]
    found: dict[Path, str] = {}
    while waiting:
        if (file := waiting.pop()) not in found:
            tree = _parsed(file)
            found[file] = ast.dump(tree)
            for level, name in _imports(tree):
                waiting += _files(list(file.parents[level - 1 : level]) if level else roots, name)
    return found


def _checkout_of(package: str) -> list[Path]:
    """Where it lies, if it is used in place, as after `pip install -e`."""
    found = (
        package.isidentifier() and package not in sys.builtin_module_names and find_spec(package)
    )
    if not (found and found.origin) or found.origin.startswith(_INSTALLED):
        return []
    return [Path(found.origin).parents[bool(found.submodule_search_locations)]]


def _parsed(file: Path) -> ast.AST:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(file.read_bytes())
    except (OSError, SyntaxError, ValueError, RecursionError):  # A worker will say what is wrong.
        return ast.Constant(None)


def _imports(tree: ast.AST) -> Iterator[tuple[int, str]]:
    """How many dots lead each module's name, and the rest of it."""
    for node in ast.walk(tree):
        match node:
            case ast.Import(names):
                yield from ((0, each.name) for each in names)
            case ast.ImportFrom(module, names):
                yield from ((node.level, f"{module or ''}.{each.name}") for each in names)
            case ast.Constant(str(text)) if entry := _ENTRY_POINT.fullmatch(text):
                yield 0, entry[1]
            case ast.Call(
                ast.Name("import_module") | ast.Attribute(attr="import_module"),
                [ast.Constant(str(name)), *_],
            ):
                yield 0, name


def _files(roots: list[Path], module: str) -> Iterator[Path]:
    """Its own, and those of the packages that hold it."""
    parts = [part for part in module.split(".") if part.isidentifier()]
    for root in roots:
        for depth in range(1, len(parts) + 1):
            place = root.joinpath(*parts[:depth])
            yield from filter(Path.is_file, (place.with_suffix(".py"), place / "__init__.py"))
