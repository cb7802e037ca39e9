"""The episode viewer's layout. Watching and driving both extend it."""

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container
from textual.content import Content
from textual.events import Resize
from textual.screen import Screen
from textual.widgets import Footer

from rewardlab.tui.moment import Moment
from rewardlab.tui.panes.episode import Executed, Totals, Values, World
from rewardlab.tui.panes.pane import Pane
from rewardlab.tui.panes.timeline import Timeline

WIDE_WIDTH = 110
LEAVING = [
    Binding("escape,q", "dismiss", "back", tooltip="Go back"),
    Binding("ctrl+c", "dismiss", show=False),
    Binding("question_mark,f1", "app.help", "help", tooltip="Show this help"),
]


def key(keys: str, action: str, label: str = "", tooltip: str = "", shown_as: str = "") -> Binding:
    """With priority, so that no pane takes it to scroll, and keys act in the order they came."""
    return Binding(keys, action, label, bool(label), shown_as or None, True, tooltip)


class Banner(Pane[Moment]):
    def __init__(self, view: Moment, screen: "EpisodeScreen") -> None:
        super().__init__(view)
        self._banner = screen.banner

    def draw(self, width: int, height: int) -> list[Content]:
        return self._banner(width)


class EpisodeScreen(Screen[None]):
    HELP = (
        "▶ agent, with what it carries   K key   ● ball   ■ box   ★ goal\n"
        "L locked door   D closed door   / open door   ≈ lava   • visited\n"
        "The letter after a thing is its colour; e is grey.\n"
        "On the timeline, ▴ is a payout and ▾ a cost."
    )
    AUTO_FOCUS = "Executed"

    def __init__(self, moment: Moment) -> None:
        super().__init__()
        self.HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (WIDE_WIDTH, "-wide")]
        self.VERTICAL_BREAKPOINTS = [(0, "-short"), (36, "-tall")]
        self.moment = moment
        self._banner, self._timeline = Banner(moment, self), Timeline(moment)
        self._panes = [World(moment), Values(moment), Executed(moment), Totals(moment)]

    def banner(self, width: int) -> list[Content]:
        """The top two rows."""
        raise NotImplementedError

    def doing(self) -> str:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        yield self._banner
        yield Container(*self._panes, id="episode")
        yield self._timeline
        yield Footer(show_command_palette=False)

    def on_resize(self, event: Resize) -> None:
        self.query_one(Footer).compact = event.size.width < WIDE_WIDTH

    def show(self, moment: Moment) -> None:
        self.moment, self._timeline.doing = moment, self.doing()
        for pane in (self._banner, *self._panes, self._timeline):
            pane.show(moment)
