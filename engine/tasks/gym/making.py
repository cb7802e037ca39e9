"""Builds a task's environment. `export` copies this, so it keeps to the rule of `fields/`."""

import importlib
import importlib.util
import sys
import warnings
from pathlib import Path
from typing import Any

GRID_PREFIXES = ("MiniGrid-", "BabyAI-")


def make_environment(name: str, arguments: dict[str, Any], max_steps: int | None) -> Any:
    """`name` is a Gymnasium id, `module:Id` or `file.py:factory`."""
    import gymnasium

    file, _, factory = name.rpartition(":")
    if file.endswith(".py"):
        return getattr(load_file(Path(file)), factory)(**arguments)
    if name.startswith(GRID_PREFIXES):
        importlib.import_module("minigrid")
        arguments = ({"max_steps": max_steps} if max_steps else {}) | arguments
    elif not file and name not in gymnasium.registry:
        importlib.import_module("gymnasium_robotics")
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # The v4 ids.
        return gymnasium.make(name, max_steps, disable_env_checker=True, **arguments)


def load_file(path: Path) -> Any:
    """Import it once, with its neighbours importable as they are for a script."""
    name = f"environment_{path.stem}"
    if name not in sys.modules or sys.modules[name].__file__ != str(path):
        sys.path.insert(0, str(path.parent))
        found = importlib.util.spec_from_file_location(name, path)
        assert found
        sys.modules[name] = importlib.util.module_from_spec(found)
        # From its source: cached bytecode misses an edit that is made within the same second.
        exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), vars(sys.modules[name]))
    return sys.modules[name]
