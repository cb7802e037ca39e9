"""What an environment may do beyond a reward, and how to say so when it oversteps."""

import contextlib
import json
import os
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from rewardlab.engine.tasks.spec import Grants

WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC | os.O_APPEND

_DEVICES = ("/dev/urandom", "/usr/share/zoneinfo", "/etc/localtime")
_FOR_SOCKETS = ("/etc/hosts", "/etc/resolv.conf", "/etc/nsswitch.conf", "/etc/gai.conf", "/etc/ssl")
_FOR_PROGRAMS = ("/usr", "/bin", "/sbin", "/etc/alternatives", sys.prefix, sys.base_prefix)

# Audit events, whole or by their first part.
SOCKET_EVENTS = ("socket", "urllib", "http", "ftplib", "smtplib", "webbrowser")
PROCESS_EVENTS = (
    *("subprocess", "_posixsubprocess", "pty", "os.system", "os.exec", "os.spawn"),
    *("os.posix_spawn", "os.fork", "os.forkpty"),
)
CHANGE_EVENTS = (
    *("os.remove", "os.rename", "os.mkdir", "os.rmdir", "os.link", "os.symlink"),
    *("os.truncate", "os.chmod", "os.chown", "os.chflags", "os.utime", "os.setxattr"),
    "os.removexattr",
)


@dataclass(frozen=True)
class Access:
    readable: list[Path]
    writable: list[Path]
    grants: Grants | None

    def refusal(self, event: str, arguments: tuple[Any, ...]) -> tuple[str, str] | None:
        """What the environment attempted, and the line that would allow it. None: it may."""
        grants, names = self.grants or Grants(), {event, event.partition(".")[0]}
        if event != "socket.gethostname" and names & {*SOCKET_EVENTS} and not grants.sockets:
            return "use a socket", "sockets = true"
        if names & {*PROCESS_EVENTS} and not grants.subprocesses:
            return "start a process", "subprocesses = true"
        if (event != "open" and event not in CHANGE_EVENTS) or isinstance(arguments[0], int):
            return None
        path = Path(os.path.realpath(os.fsdecode(arguments[0])))
        # What can't succeed anyway needs no grant. A name relative to a descriptor looks like that.
        if event == "open" and not arguments[2] & WRITING:
            verb, allowed = "read", not path.is_file() or is_within(path, self.readable)
        else:
            futile = event != "open" and path.exists() == (event == "os.mkdir")
            verb, allowed = "write", futile or is_within(path, self.writable)
        folder = path if event == "os.mkdir" else path.parent
        line = f"{verb} = [{json.dumps(str(folder), ensure_ascii=False)}]"
        return None if allowed else (f"{verb} {path}", line)


def access_for(code: list[Path], grants: Grants | None) -> Access:
    """`code` is what a reward may read."""
    if grants is None:
        return Access(code, [], None)
    for folder in (Path(name) for name in grants.write if not Path(name).exists()):
        with contextlib.suppress(OSError):  # The environment meets the same error, and is blamed.
            folder.mkdir(parents=True)
    writable = _existing(*grants.write, tempfile.gettempdir(), os.devnull)
    extras = (*_DEVICES, *_FOR_SOCKETS * grants.sockets, *_FOR_PROGRAMS * grants.subprocesses)
    return Access(code + writable + _existing(*grants.read, *extras), writable, grants)


def is_within(path: Path, roots: list[Path]) -> bool:
    return not {path, *path.parents}.isdisjoint(roots)


def _existing(*names: str) -> list[Path]:
    return [path for name in names if (path := Path(name).resolve()).exists()]
