"""The terminal app, and the ways into it."""

import gc
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

from textual.app import App
from textual.await_complete import AwaitComplete
from textual.events import DescendantFocus, Event, Paste
from textual.screen import ModalScreen, Screen

from rewardlab.engine.text import plain
from rewardlab.sessions.settings import load_settings
from rewardlab.sessions.store import Session
from rewardlab.tui.hangup import leave_with_the_terminal
from rewardlab.tui.keys import keys_of
from rewardlab.tui.screens.dialogs import Help
from rewardlab.tui.screens.palette import Entry, Palette
from rewardlab.tui.theme import DARK, LIGHT
from rewardlab.tui.theme_choice import remember_theme, terminal_theme, wanted_theme
from rewardlab.tui.thrift import ThriftyDriver

if TYPE_CHECKING:
    from rewardlab.sessions.comparison import Side


@runtime_checkable
class Supervising(Protocol):
    """The live screen. Each way in imports only its own screen, so that it starts sooner."""

    session: Session

    def save_typing(self) -> None: ...


class RewardlabApp(App[None]):
    """Shows the screen that `first_screen` makes, and exits when the last screen is left."""

    TITLE = "rewardlab"
    CSS_PATH = "app.tcss"

    def __init__(self, first_screen: Callable[[], Screen[None]]) -> None:
        super().__init__(driver_class=ThriftyDriver)
        self.animation_level = "none"  # Each frame of an animation would cross the SSH link.
        self.settings = load_settings()
        self.last_session: Session | None = None
        """The one that was supervised last, which after a fork isn't the first."""
        for theme in (DARK, LIGHT):
            self.register_theme(theme)
        self._wanted_theme = wanted_theme(self.settings)
        known = self._wanted_theme in self.available_themes
        self.theme = self._wanted_theme if known else terminal_theme()
        # One named in TEXTUAL_THEME was set before it was registered, so it counts as no change.
        self.mutate_reactive(App.theme)
        # Made now, so that a damaged session is reported before the terminal is taken over.
        self._first_screen = first_screen()

    def on_mount(self) -> None:
        self.push_screen(self._first_screen)
        if self._wanted_theme not in self.available_themes:
            self.notify(f"No theme {self._wanted_theme!r}. ctrl+p lists them.", severity="warning")
        if not self.is_headless:
            gc.freeze()  # Or each full collection would walk all the imports, and hold up a key.
            leave_with_the_terminal(self.exit, self._save_typing)

    def pop_screen(self) -> AwaitComplete:
        if len(self.screen_stack) > 2:  # At the bottom lies Textual's own, which is blank.
            return super().pop_screen()
        self.exit()
        return AwaitComplete()

    def push_screen(self, screen: Any, *arguments: Any, **options: Any) -> Any:
        self._note_session(screen)
        return super().push_screen(screen, *arguments, **options)

    def switch_screen(self, screen: Screen[Any] | str) -> AwaitComplete:
        self._note_session(screen)
        return super().switch_screen(screen)

    def notify(self, message: str, *, title: str = "", **options: Any) -> None:
        """Always as plain text, since most messages quote a session."""
        options["markup"] = False
        super().notify(plain(message), title=plain(title), **options)

    def copy_to_clipboard(self, text: str) -> None:
        super().copy_to_clipboard(plain(text))  # It may well be pasted into a shell.

    async def on_event(self, event: Event) -> None:
        if isinstance(event, Paste):  # Terminals send a pasted newline as a carriage return.
            event.text = plain(event.text.replace("\r\n", "\n").replace("\r", "\n"))
        await super().on_event(event)

    def on_descendant_focus(self, event: DescendantFocus) -> None:
        if hasattr(event.widget, "cursor_blink"):
            event.widget.cursor_blink = False  # An idle screen sends nothing.

    def on_live_screen_review_waits(self) -> None:
        if self.settings.bell:
            self.bell()

    def action_help(self) -> None:
        keys = keys_of(self.screen)
        self.push_screen(Help(keys.now, self.screen.HELP or "", keys.at_other_times))

    def action_command_palette(self) -> None:
        if isinstance(self.screen, ModalScreen):
            return
        entries = [
            Entry(action.does, action.key, partial(self.run_action, action.name, action.owner))
            for action in keys_of(self.screen).actions
        ]
        entries += [
            Entry("Change the theme", "", self.action_change_theme),
            Entry("Quit at once. Sessions go on", "^q", self.exit),
        ]
        self.push_screen(Palette("Commands", entries))

    def action_change_theme(self) -> None:
        ours = [DARK.name, LIGHT.name]
        entries = [
            Entry(name, "in use" * (name == self.theme), partial(self._choose_theme, name))
            for name in [*ours, *sorted(self.available_themes.keys() - ours)]
        ]
        self.push_screen(Palette("Themes", entries))

    def _choose_theme(self, name: str) -> None:
        self.theme = name
        try:
            remember_theme(name)
        except OSError as error:
            self.notify(f"The theme can't be remembered: {error}", severity="warning")

    def _note_session(self, screen: object) -> None:
        if isinstance(screen, Supervising):
            self.last_session = screen.session

    def _save_typing(self) -> None:
        for screen in self.screen_stack:
            if isinstance(screen, Supervising):
                screen.save_typing()


def watch(session: Session) -> Session:
    """Supervise a session, or look at one that has ended. Returns it, or the fork left last."""
    from rewardlab.tui.screens.live import LiveScreen

    app = RewardlabApp(lambda: LiveScreen(session))
    app.run()
    return app.last_session or session


def replay(session: Session, speed: float = 1.0) -> None:
    from rewardlab.tui.screens.replay import ReplayScreen

    RewardlabApp(lambda: ReplayScreen(session, speed)).run()


def compare(first: "Side", second: "Side") -> None:
    from rewardlab.tui.screens.compare import CompareScreen

    RewardlabApp(lambda: CompareScreen(first, second)).run()


def home() -> None:
    from rewardlab.tui.screens.home import HomeScreen

    RewardlabApp(HomeScreen).run()
