"""The real command on a terminal that a benchmark types into and reads."""

import fcntl
import os
import pty
import re
import select
import struct
import sys
import termios
import time
from collections.abc import Iterator
from contextlib import contextmanager

import psutil
from measuring import COMMAND

ROWS, COLUMNS = 45, 160
PATIENCE = 180
ESCAPE = re.compile(rb"\x1b\[[0-9;?<>$]*[a-zA-Z]")


class Terminal:
    """The command on a pty, as sshd would run it."""

    def __init__(self, *arguments: object) -> None:
        self.end, theirs = pty.openpty()
        fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", ROWS, COLUMNS, 0, 0))
        look = {"TERM": "xterm-256color", "COLORTERM": "truecolor"}
        inherited = {
            k: v for k, v in os.environ.items() if k not in ("NO_COLOR", "LINES", "COLUMNS")
        }
        self.started = time.perf_counter()
        self.process = psutil.Popen(
            [COMMAND, *map(str, arguments)],
            **dict.fromkeys(("stdin", "stdout", "stderr"), theirs),
            env=inherited | look,
            start_new_session=True,
        )
        os.close(theirs)

    @property
    def cpu(self) -> float:
        return sum(self.process.cpu_times()[:2])

    def read(self, seconds: float) -> bytes:
        ready = select.select([self.end], [], [], max(0, seconds))[0]
        return os.read(self.end, 1 << 16) if ready else b""

    def until(self, text: str | re.Pattern[bytes], keys: str = "") -> float:
        """Seconds from the keys to the text."""
        shown, started = b"", time.perf_counter()
        wanted = re.escape(text.encode()) if isinstance(text, str) else text
        os.write(self.end, keys.encode())
        while not re.search(wanted, ESCAPE.sub(b"", shown)):
            if time.perf_counter() - started > PATIENCE:
                sys.exit(f"{text!r} never came:\n{ESCAPE.sub(b'', shown).decode(errors='replace')}")
            shown += self.read(1)
        return time.perf_counter() - started

    def listen(self, seconds: float) -> list[tuple[float, int]]:
        """When bytes came, and how many."""
        heard, end = [], time.perf_counter() + seconds
        while (left := end - time.perf_counter()) > 0:
            heard.append((time.perf_counter(), len(self.read(left))))
        return heard

    def ready(self, text: str) -> float:
        """Seconds from the command's start to the text."""
        self.until(text)
        return time.perf_counter() - self.started

    def answer(self, keys: str) -> float:
        """Seconds from the keys to the next output, once the screen has come to rest."""
        while self.read(0.3):
            pass
        started = time.perf_counter()
        os.write(self.end, keys.encode())
        if not self.read(20):
            sys.exit(f"{keys!r} changed nothing.")
        return time.perf_counter() - started


@contextmanager
def terminal(*arguments: object) -> Iterator[Terminal]:
    opened = Terminal(*arguments)
    try:
        yield opened
    finally:
        os.close(opened.end)
        try:
            opened.process.wait(10)
        except psutil.TimeoutExpired:
            opened.process.kill()
            sys.exit("The viewer outlived its terminal.")
