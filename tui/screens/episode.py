"""The episode viewer's layout. Watching and driving both extend it."""

from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container
from textual.content import Content

from rewardlab.tui.moment import Moment
from rewardlab.tui.panes.episode import Executed, Totals, Values, World
from rewardlab.tui.panes.keybar import KeyBar
from rewardlab.tui.panes.pane import Pane
from rewardlab.tui.panes.signals import Signals
from rewardlab.tui.panes.timeline import Timeline
from rewardlab.tui.screens.dialogs import Help
from rewardlab.tui.screens.keyed import KeyedScreen

WIDE_WIDTH = 110
GRID_HELP = """\
▶ agent, with what it carries   K key   ● ball   ■ box   ★ goal
L locked door   D closed door   / open door   ≈ lava   • visited
The letter after a thing is its colour; e is grey.
On the timeline, ▴ is a payout and ▾ a cost."""
SIGNALS_HELP = """\
Each chart runs from its least to its greatest value. ▪ marks
what the reward reads. A bare name is a field of info.
On the timeline, ▴ and ▾ are where the reward leaps up or down."""
LEAVING = [
    Binding("escape,q", "dismiss", "back", tooltip="Go back"),
    Binding("ctrl+c", "dismiss", show=False),
    Binding("question_mark,f1", "help", "help", tooltip="Show help"),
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


class EpisodeScreen(KeyedScreen):
    AUTO_FOCUS = "Executed"

    def __init__(self, moment: Moment, *, has_grid: bool) -> None:
        """`has_grid` sets the layout until an episode has come."""
        super().__init__()
        self.HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (WIDE_WIDTH, "-wide")]
        self.VERTICAL_BREAKPOINTS = [(0, "-short"), (36, "-tall")]
        self.moment = moment
        self._banner, self._timeline = Banner(moment, self), Timeline(moment)
        self.has_grid, self.signals = has_grid, Signals(moment)
        self._panes = [
            World(moment),
            self.signals,
            Values(moment),
            Executed(moment),
            Totals(moment),
        ]

    def banner(self, width: int) -> list[Content]:
        """The top two rows."""
        raise NotImplementedError

    def doing(self) -> str:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        yield self._banner
        yield Container(*self._panes, id="episode")
        yield self._timeline
        yield KeyBar()

    def on_signals_paged(self) -> None:
        self.refresh_footer()

    def show(self, moment: Moment) -> None:
        self.moment = moment
        if moment.tape:
            self.has_grid = moment.tape.trace.start is not None
        self._timeline.doing = self.doing()
        self.set_class(not self.has_grid, "-signals")
        for pane in (self._banner, *self._panes, self._timeline):
            pane.show(moment)
        self.refresh_footer()

    def action_help(self) -> None:
        active = {each.binding.action for each in self.active_bindings.values()}
        listed = [b for b in self.BINDINGS if isinstance(b, Binding) and b.action in active]
        self.app.push_screen(Help(listed, GRID_HELP if self.has_grid else SIGNALS_HELP))
