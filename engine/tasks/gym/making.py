"""Builds a task's environment. `export` copies this, so it keeps to the rule of `fields/`."""

import importlib
import importlib.util
import sys
import warnings
from pathlib import Path
from typing import Any

GRID_PREFIXES = ("MiniGrid-", "BabyAI-")


def make_environment(name: str, arguments: dict[str, Any], max_steps: int | None) -> Any:
    """`name` is a Gymnasium id, `module:Id`, `module:factory` or `file.py:factory`."""
    import gymnasium

    file, _, factory = name.rpartition(":")
    if file.endswith(".py"):
        return getattr(load_file(Path(file)), factory)(**arguments)
    if file:
        _add_path(Path.cwd())
        builder = getattr(importlib.import_module(file), factory, None)
        if callable(builder) and factory not in gymnasium.registry:
            return builder(**arguments)
    if name.startswith(GRID_PREFIXES):
        importlib.import_module("minigrid")
        arguments = ({"max_steps": max_steps} if max_steps else {}) | arguments
    elif not file and name not in gymnasium.registry:
        importlib.import_module("gymnasium_robotics")
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # The v4 ids.
        return gymnasium.make(name, max_steps, disable_env_checker=True, **arguments)


def load_file(path: Path) -> Any:
    """Import it once, as part of its package if it has one. Its neighbours can be imported too."""
    root = next(folder for folder in path.parents if not (folder / "__init__.py").exists())
    for folder in (Path.cwd(), root, path.parent):
        _add_path(folder)
    if root != path.parent:
        return importlib.import_module(".".join(path.relative_to(root).with_suffix("").parts))
    name = f"environment_{path.stem}"
    if name not in sys.modules or sys.modules[name].__file__ != str(path):
        found = importlib.util.spec_from_file_location(name, path)
        assert found
        sys.modules[name] = importlib.util.module_from_spec(found)
        # From its source: cached bytecode misses an edit that is made within the same second.
        exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(sys.modules[name]))
    return sys.modules[name]


def _add_path(folder: Path) -> None:
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))
