"""Which files an environment's episodes came from, so that a change to any of them is noticed."""

import contextlib
import os
import sys
import time
from collections import deque
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

import rewardlab.engine
from rewardlab.engine.files import home
from rewardlab.engine.tasks.spec import TaskSpec

Stamps = dict[str, list[int]]
"""By path. Empty for a file that was looked for and isn't there."""

MOST_NEIGHBOURS = 5000
_NO_INPUT = ("/proc/", "/sys/", "/dev/", *rewardlab.engine.__path__)
# Rewards and notes lie beside an environment and change often. If it does use one, Python opens it.
_NO_ASSET = (".py", ".pyc", ".ipynb", ".md", ".log")
_watches: list["Watch"] = []


class Watch:
    """Notes what Python opens while it is entered."""

    def __init__(self, spec: TaskSpec) -> None:
        self._spec = spec
        self._home = str(home())
        self._began = time.time_ns()
        self.read: set[str] = set()
        self.written: set[str] = set()

    def __enter__(self) -> "Watch":
        _listen()
        _watches.append(self)
        return self

    def __exit__(self, *_: object) -> None:
        _watches.remove(self)

    def stamps(self) -> Stamps | None:
        """None if a file changed meanwhile: nobody knows which version was read."""
        modules = (
            getattr(each, "__dict__", {}).get("__file__") for each in [*sys.modules.values()]
        )
        paths = {*self.read, *filter(None, modules), *_neighbours(self._spec, self._home)}
        ours = (*_NO_INPUT, self._home + os.sep)
        stamps = {
            path: _stamp(path)
            for path in paths - self.written
            if not path.startswith(ours) and "__pycache__" not in path
        }
        files = (stamp for path, stamp in stamps.items() if stamp and not Path(path).is_dir())
        return None if any(stamp[0] > self._began for stamp in files) else stamps


def unchanged(stamps: Stamps) -> bool:
    return all(_stamp(path) == stamp for path, stamp in stamps.items())


def _stamp(path: str) -> list[int]:
    try:
        status = os.stat(path)  # noqa: PTH116  A thousand of these stand before every check.
    except (OSError, ValueError):
        return []
    return [status.st_ctime_ns, status.st_mtime_ns, status.st_size]


@cache
def _listen() -> None:
    """Once, as an audit hook can't be removed."""

    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if not _watches or event not in ("open", "os.listdir", "os.scandir"):
            return
        # An import lists whole folders. The module that it finds is stamped in any case.
        importing = sys._getframe(1).f_code.co_filename.startswith("<frozen importlib")
        if isinstance(arguments[0], str | bytes | os.PathLike) and not importing:
            writes = event == "open" and arguments[2] & os.O_ACCMODE == os.O_WRONLY
            path = str(Path(os.fsdecode(arguments[0])).absolute())
            (_watches[-1].written if writes else _watches[-1].read).add(path)

    sys.addaudithook(note)


def _neighbours(spec: TaskSpec, skipped: str) -> Iterator[str]:
    """Files that compiled code may have read unseen, such as MuJoCo's models and meshes."""
    roots: list[str | Path] = [
        *spec.allow.read,
        *([spec.factory[0].parent] if spec.factory else []),
    ]
    if spec.folder:
        named = (each for each in spec.arguments.values() if isinstance(each, str) and each)
        files = (Path(spec.folder, each) for each in named)
        roots += [spec.folder, *(file.parent for file in files if _stamp(str(file)))]
    for root in dict.fromkeys(map(Path, roots)):
        found = islice(_walk(root, skipped), MOST_NEIGHBOURS)
        yield from (str(path) for path in found if path.suffix not in _NO_ASSET and path.is_file())


def _walk(root: Path, skipped: str) -> Iterable[Path]:
    """Nearest first."""
    waiting = deque([root])
    while waiting:
        yield (path := waiting.popleft())
        with contextlib.suppress(OSError):
            if str(path) != skipped and path.is_dir() and not (path / "pyvenv.cfg").exists():
                waiting += sorted(each for each in path.iterdir() if each.name[0] != ".")
