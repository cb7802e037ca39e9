"""Which theme the app starts in."""

import contextlib
import os
from pathlib import Path

from rewardlab.engine.files import home, write_atomically
from rewardlab.sessions.settings import Settings
from rewardlab.tui.theme import DARK, LIGHT

SHORT_NAMES = {"dark": DARK.name, "light": LIGHT.name}


def wanted_theme(settings: Settings) -> str:
    """The environment's, else the last that was chosen, else the settings', else the terminal's."""
    for_this_run = os.environ.get("REWARDLAB_THEME") or os.environ.get("TEXTUAL_THEME")
    name = for_this_run or _remembered() or settings.theme or terminal_theme()
    return SHORT_NAMES.get(name, name)


def terminal_theme() -> str:
    # Some terminals give their colours as "foreground;background". 7 and 15 are white.
    background = os.environ.get("COLORFGBG", "").rpartition(";")[2]
    return LIGHT.name if background in ("7", "15") else DARK.name


def remember_theme(name: str) -> None:
    write_atomically(_file(), name.encode(), durable=False)


def _remembered() -> str | None:
    with contextlib.suppress(OSError, ValueError):
        return _file().read_text("utf-8").strip()
    return None


def _file() -> Path:
    return home() / "theme"
