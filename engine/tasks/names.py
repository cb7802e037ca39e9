"""From what a user typed to an environment's exact name."""

import difflib
import importlib
import re
from collections.abc import Iterable
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO
from pathlib import Path

from rewardlab.engine.errors import UsageError
from rewardlab.engine.tasks.catalog import TASKS

_REGISTERING = ("gymnasium", "minigrid", "gymnasium_robotics")


def find_environment(name: str, folder: Path) -> str:
    """An id, whatever its case and punctuation; `module:Id`; or `file.py:factory` in `folder`."""
    file, colon, factory = name.rpartition(":")
    if name.endswith(".py"):
        raise UsageError(f"Name the function or class that builds the environment: {name}:NAME")
    if file.endswith(".py"):
        path = (folder / Path(file).expanduser()).resolve()
        if not path.is_file():
            raise UsageError(f"There is no file {path}.")
        return f"{path}:{factory}"
    if colon or name in TASKS:
        return name
    # With no version, ours are the paper's, and others the newest.
    ours = _by_name(reversed(TASKS))
    if exact := ours.get(_squash(name)):
        return exact
    known: dict[str, str] = {}
    for package in _REGISTERING:  # Each takes a moment to load, so stop at the first that has it.
        with redirect_stderr(StringIO()), redirect_stdout(StringIO()):  # They print notices.
            importlib.import_module(package)
        registered = importlib.import_module("gymnasium").registry.values()
        known = _by_name(each.id for each in sorted(registered, key=lambda e: e.version or 0))
        if exact := known.get(_squash(name)):
            return exact
    return _by_start(name, ours, known | ours)


def _by_start(name: str, ours: dict[str, str], known: dict[str, str]) -> str:
    wanted = _squash(name)
    stems = {_squash(re.sub(r"-v\d+$", "", each)) for each in TASKS}
    matches = [ours[stem] for stem in sorted(stems) if wanted and stem.startswith(wanted)]
    if len(matches) == 1:
        return matches[0]
    near = matches or [known[each] for each in difflib.get_close_matches(wanted, known, n=2)]
    hint = f" Did you mean {' or '.join(dict.fromkeys(near))}?" if near else ""
    if matches:
        raise UsageError(f"{name!r} fits more than one task.{hint}")
    raise UsageError(
        f"{name!r} is not a known task.{hint} If a package registers it, write PACKAGE:ID. "
        "List the built-in ones with: rewardlab tasks"
    )


def _by_name(ids: Iterable[str]) -> dict[str, str]:
    """Each with and without its version. The last to share a name has it."""
    return {_squash(name): each for each in ids for name in (each, re.sub(r"-v\d+$", "", each))}


def _squash(name: str) -> str:
    return re.sub(r"^minigrid|[^a-z0-9]", "", name.lower())
