"""The sandbox layer inside Python: it names what a reward attempted, and on which line.

Determined code can get around an audit hook. The kernel's layers are there for that.
"""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from types import FrameType
from typing import Any, NoReturn

from rewardlab.engine.outcomes import Failure
from rewardlab.engine.reward.program import FILENAME

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND
# To quote a syntax error in a string, Python tries to open the string's made-up file name.
_NOT_FILES = ("<string>", "<unknown>", FILENAME)
_NATIVE_CODE = "call native code"

# Keyed by an audit event's name, or by its first part for all events of a module.
_FORBIDDEN = {
    event: attempt
    for attempt, events in {
        "use the network": ("socket", "urllib", "http", "ftplib", "smtplib", "webbrowser"),
        "start a process": (
            *("subprocess", "_posixsubprocess", "pty", "os.system", "os.exec", "os.spawn"),
            *("os.posix_spawn", "os.fork", "os.forkpty"),
        ),
        "start a thread": ("_thread.start_new_thread", "_thread.start_joinable_thread"),
        "send a signal": ("os.kill", "os.killpg", "signal.pthread_kill"),
        "change files": (
            *("os.remove", "os.rename", "os.mkdir", "os.rmdir", "os.link", "os.symlink"),
            *("os.truncate", "os.chmod", "os.chown", "os.chflags", "os.utime", "os.setxattr"),
            *("os.removexattr", "shutil", "tempfile", "sqlite3"),
        ),
        "change its limits": ("resource.setrlimit", "resource.prlimit"),
        _NATIVE_CODE: ("ctypes.dlopen", "ctypes.dlsym", "ctypes.call_function", "ctypes.cdata"),
    }.items()
    for event in events
}


def install_audit_hook(readable: list[Path], fail: Callable[[Failure], NoReturn]) -> None:
    """`fail` ends the process, which leaves the reward no exception to swallow."""

    def may_read(name: str) -> bool:
        path = Path(os.path.realpath(name))
        return any(path.is_relative_to(root) for root in readable)

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event in ("open", "os.listdir", "os.scandir"):
            name = _file_name(arguments[0])
            writing = event == "open" and arguments[2] & _WRITING
            if not writing and may_read(name):
                return
            if name in _NOT_FILES:
                raise FileNotFoundError(name)
            attempt = f"{'write' if writing else 'read'} {name[:200]!r}"
        elif not (attempt := _FORBIDDEN.get(event) or _FORBIDDEN.get(event.partition(".")[0], "")):
            return

        caller = sys._getframe().f_back
        line = _reward_line(caller)
        if line and not _is_python_looking_for_source(caller):
            fail(Failure(kind="denied", message=f"a reward can't {attempt}", line=line))
        if attempt != _NATIVE_CODE:  # numba and torch depend on it.
            raise PermissionError(f"a locked-down worker can't {attempt}")

    sys.addaudithook(hook)


def _file_name(target: Any) -> str:
    return f"/dev/fd/{target}" if isinstance(target, int) else os.fsdecode(target or ".")


def _reward_line(frame: FrameType | None) -> int | None:
    while frame and frame.f_code.co_filename != FILENAME:
        frame = frame.f_back
    return frame.f_lineno if frame else None


def _is_python_looking_for_source(caller: FrameType | None) -> bool:
    """An import lists all of `sys.path`, and a traceback opens each file. Both take a refusal."""
    module = caller.f_globals.get("__name__") if caller else None
    return module in ("importlib._bootstrap_external", "zipimport", "tokenize")
