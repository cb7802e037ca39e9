"""The terminal app, and the three ways into it."""

import asyncio
import os
import signal
from collections.abc import Callable

from textual.app import App
from textual.screen import Screen

from rewardlab.sessions.store import Session
from rewardlab.tui.screens.dialogs import Help
from rewardlab.tui.screens.live import LiveScreen
from rewardlab.tui.screens.replay import ReplayScreen
from rewardlab.tui.theme import DARK, LIGHT


class RewardlabApp(App[None]):
    """Shows the screen that `first_screen` makes, and exits when that is left."""

    TITLE = "rewardlab"
    CSS_PATH = "app.tcss"

    def __init__(self, first_screen: Callable[[], Screen[None]]) -> None:
        super().__init__()
        self.animation_level = "none"  # Each frame of an animation would cross the SSH link.
        for theme in (DARK, LIGHT):
            self.register_theme(theme)
        self.theme = self._preferred_theme()
        # One named in TEXTUAL_THEME was set before it was registered, so it counts as no change.
        self.mutate_reactive(App.theme)
        # Made now, so that a damaged session is reported before the terminal is taken over.
        self._first_screen = first_screen()

    def on_mount(self) -> None:
        self.push_screen(self._first_screen, lambda _: self.exit())
        if not self.is_headless:
            for number in (signal.SIGHUP, signal.SIGTERM):
                asyncio.get_running_loop().add_signal_handler(number, self.exit)

    def action_help(self) -> None:
        self.push_screen(Help(self.screen.BINDINGS, self.screen.HELP or ""))

    def _preferred_theme(self) -> str:
        if (name := os.environ.get("TEXTUAL_THEME")) in self.available_themes:
            return name
        # Some terminals give their colours as "foreground;background". 7 and 15 are white.
        background = os.environ.get("COLORFGBG", "").rpartition(";")[2]
        return LIGHT.name if background in ("7", "15") else DARK.name


def watch(session: Session) -> None:
    """Supervise a session, or look at one that has ended."""
    RewardlabApp(lambda: LiveScreen(session)).run()


def replay(session: Session, speed: float = 1.0) -> None:
    RewardlabApp(lambda: ReplayScreen(session, speed)).run()


def home() -> None:
    # Only this screen needs the form widgets and the launcher.
    from rewardlab.tui.screens.home import HomeScreen

    RewardlabApp(HomeScreen).run()
