"""Captures what a reward prints, up to a limit."""

import io
import os
import sys
import warnings

from rewardlab.engine.reward.program import FILENAME


class _Capture(io.TextIOBase):
    """Unbuffered, so that text survives a crash. Past the limit, a write costs one comparison."""

    def __init__(self, limit: int) -> None:
        # The extra character shows the reader that there was more.
        self._room = limit + 1
        self._warned: set[str] = set()

    def write(self, text: str) -> int:
        if self._room > 0:
            kept = text[: self._room]
            self._room -= len(kept)
            try:
                os.write(1, kept.encode(errors="replace"))
            except BlockingIOError:
                self._room = 0
        return len(text)

    def show_warning(
        self,
        message: Warning | str,
        category: type[Warning],
        filename: str,
        lineno: int,
        file: object = None,
        line: str | None = None,
    ) -> None:
        place = f"line {lineno}: " if filename == FILENAME else ""
        text = f"{place}{category.__name__}: {message}\n"
        # Python would repeat it for each environment's copy of the reward.
        if self._room > 0 and text not in self._warned:
            self._warned.add(text)
            self.write(text)


def capture_output(descriptor: int, limit: int) -> None:
    os.dup2(descriptor, 1)
    os.dup2(descriptor, 2)
    sys.stdout = sys.stderr = capture = _Capture(limit)
    warnings.showwarning = capture.show_warning


def shorten(printed: str, limit: int) -> str:
    if len(printed) <= limit:
        return printed
    return f"{printed[:limit].rstrip()}\n[output cut after {limit:,} characters]"
