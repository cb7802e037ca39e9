"""The sandbox layer inside Python: it names who attempted what, and on which line.

Determined code can get around an audit hook. The kernel's layers are there for that.
"""

import os
import sys
import threading
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from types import FrameType
from typing import Any, NoReturn

from rewardlab.engine.errors import NotGranted
from rewardlab.engine.outcomes import Failure
from rewardlab.engine.reward.program import FILENAME, RewardFailed
from rewardlab.engine.tasks.gym.blame import is_environment_entry, place_in
from rewardlab.engine.workers.granted import (
    CHANGE_EVENTS,
    PROCESS_EVENTS,
    SOCKET_EVENTS,
    WRITING,
    Access,
    is_within,
)

# To quote a syntax error in a string, Python tries to open the string's made-up file name.
_NOT_FILES = ("<string>", "<unknown>", FILENAME)
_NATIVE_CODE = "call native code"

# Keyed by an audit event's name, or by its first part for all events of a module.
_FORBIDDEN = {
    event: attempt
    for attempt, events in {
        "use the network": SOCKET_EVENTS,
        "start a process": PROCESS_EVENTS,
        "start a thread": ("_thread.start_new_thread", "_thread.start_joinable_thread"),
        "send a signal": ("os.kill", "os.killpg", "signal.pthread_kill"),
        "change files": (*CHANGE_EVENTS, "shutil", "tempfile", "sqlite3"),
        "change its limits": ("resource.setrlimit", "resource.prlimit"),
        _NATIVE_CODE: ("ctypes.dlopen", "ctypes.dlsym", "ctypes.call_function", "ctypes.cdata"),
    }.items()
    for event in events
}


def install_audit_hook(
    code: list[Path], access: Access, fail: Callable[[Exception], NoReturn]
) -> None:
    """A reward may read `code`. `fail` ends the process, which leaves no exception to swallow."""
    main_thread = threading.get_ident()

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event in ("open", "os.listdir", "os.scandir"):
            name = _file_name(arguments[0])
            writing = event == "open" and arguments[2] & WRITING
            if not writing and is_within(Path(os.path.realpath(name)), code):
                return
            if name in _NOT_FILES:
                raise FileNotFoundError(name)
            attempt = f"{'write' if writing else 'read'} {name[:200]!r}"
        elif not (attempt := _FORBIDDEN.get(event) or _FORBIDDEN.get(event.partition(".")[0], "")):
            return

        caller = sys._getframe().f_back
        line, is_lookup = _reward_line(caller), _is_python_looking_for_source(caller)
        if line and not is_lookup:
            fail(
                RewardFailed(Failure(kind="denied", message=f"a reward can't {attempt}", line=line))
            )
        if not line and (threading.get_ident() != main_thread or _is_in_environment(caller)):
            refusal = access.refusal(event, arguments)
            if not refusal:
                return
            if not is_lookup or (event == "open" and _is_import(caller)):
                fail(_blame_environment(*refusal, caller))
        if attempt != _NATIVE_CODE:  # numba and torch depend on it.
            raise PermissionError(f"a locked-down worker can't {attempt}")

    sys.addaudithook(hook)


def _file_name(target: Any) -> str:
    return f"/dev/fd/{target}" if isinstance(target, int) else os.fsdecode(target or ".")


def _reward_line(frame: FrameType | None) -> int | None:
    while frame and frame.f_code.co_filename != FILENAME:
        frame = frame.f_back
    return frame.f_lineno if frame else None


def _is_in_environment(caller: FrameType | None) -> bool:
    return any(is_environment_entry(frame.f_code.co_name) for frame, _ in _stack(caller))


def _blame_environment(attempt: str, grant: str, caller: FrameType | None) -> NotGranted:
    stack = traceback.StackSummary.extract(_stack(caller), lookup_lines=False)
    stack.reverse()
    return NotGranted(
        f"The environment tried to {attempt}{place_in(stack)}, which the sandbox doesn't allow. "
        f"To allow it, add this to a task file, under [allow]:\n{grant}"
    )


def _stack(caller: FrameType | None) -> Iterator[tuple[FrameType, int]]:
    return traceback.walk_stack(caller) if caller else iter(())


def _is_import(caller: FrameType | None) -> bool:
    return (
        caller is not None and caller.f_globals.get("__name__") == "importlib._bootstrap_external"
    )


def _is_python_looking_for_source(caller: FrameType | None) -> bool:
    """An import lists all of `sys.path`, and a traceback opens each file. Both take a refusal."""
    module = caller.f_globals.get("__name__") if caller else None
    return module in ("importlib._bootstrap_external", "zipimport", "tokenize")
