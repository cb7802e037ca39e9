"""Halves what is sent to the terminal, and keeps count of it.

Textual resets the style after each run of text and states it in full before the next, which takes
four bytes of escapes for each byte of text. Most runs differ from the last in their ink alone.
"""

import re
import time
from functools import lru_cache
from typing import Any

from textual.app import App
from textual.drivers.linux_driver import LinuxDriver

BYTES_PER_SECOND = 10_000
"""What a slow link is taken to carry."""
LONGEST_WAIT = 2.5
_AROUND_A_FRAME = ("\x1b[?2026h", "\x1b[?2026l")
_RUN = r"\x1b\[([0-9;]+)m([^\x1b]*)\x1b\[0m"
_RUNS = re.compile(f"(?:{_RUN}){{2,}}")
_STYLE = re.compile(r"(1;)?(38;(?:2;\d+;\d+|5);\d+;)?(48;(?:2;\d+;\d+|5);\d+)")


class ThriftyDriver(LinuxDriver):
    clear_at = 0.0
    """When a slow link will have caught up. Frames that can wait, wait for that."""
    _last = ""

    def write(self, data: str) -> None:
        if data not in _AROUND_A_FRAME:
            # A screen that has just opened is painted up to four times over.
            if data == self._last and "\x1b[0m" in data:
                return
            self._last = data
        data, now = condensed(data), time.monotonic()
        busy_until = max(self.clear_at, now) + len(data.encode()) / BYTES_PER_SECOND
        self.clear_at = min(busy_until, now + LONGEST_WAIT)
        super().write(data)


def link_is_clear(app: App[Any]) -> bool:
    driver = app._driver
    return not isinstance(driver, ThriftyDriver) or driver.clear_at <= time.monotonic()


def condensed(output: str) -> str:
    """It looks the same on the screen."""
    return _RUNS.sub(lambda runs: _joined(runs[0]), output)


def _joined(runs: str) -> str:
    parts: list[str] = []
    in_force = None
    for style, text in re.findall(_RUN, runs):
        wanted = _parsed(style)
        same_paper = wanted and in_force and wanted[2] == in_force[2]
        if same_paper and not text.strip(" "):
            parts.append(text)  # Spaces show no ink.
            continue
        if wanted and in_force and same_paper and wanted[1]:
            weight = "" if wanted[0] == in_force[0] else wanted[0] or "22;"
            change = (weight + ("" if wanted[1] == in_force[1] else wanted[1])).rstrip(";")
        else:
            change = f"0;{style}" if parts else style
        parts.append(f"\x1b[{change}m{text}" if change else text)
        in_force = wanted
    return "".join(parts) + "\x1b[0m"


@lru_cache(maxsize=1024)
def _parsed(style: str) -> tuple[str, ...] | None:
    """Weight, ink and paper. None for any other style, which is sent in full."""
    match = _STYLE.fullmatch(style)
    return match.groups("") if match else None
