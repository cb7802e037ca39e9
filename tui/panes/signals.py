"""An episode with no grid: its rewards, signals and actions as stacked charts over time."""

import re

from textual.content import Content
from textual.message import Message

from rewardlab.tui.channels import Channel
from rewardlab.tui.drawing.strip import column_of, strip
from rewardlab.tui.drawing.text import BLANK, dotted, precise, short, spread, styled, wrapped
from rewardlab.tui.moment import Moment, Tape
from rewardlab.tui.panes.pane import Pane
from rewardlab.tui.theme import CURRENT, FAINT, MUTED

ROOMY_HEIGHT = 24
"""From this height, a chart takes three rows."""
VALUE_WIDTH = 8
ZOOM = 4
FEWEST_STEPS = 20
_CURSOR = "on $foreground 20%"
_READ, _ACTION, _OTHER = "$text-success", "$text-accent", "$text-secondary"


class Signals(Pane[Moment]):
    """The rewards stay on top, and the rest is turned by pages."""

    class Paged(Message):
        """The number of charts to a page has changed."""

    _first = 0
    _page_size = 1
    _zoom = 0

    @property
    def has_pages(self) -> bool:
        return self._count > self._page_size

    @property
    def can_zoom(self) -> bool:
        return self._closest_zoom > 0

    def turn(self, by: int) -> None:
        pages = -(-self._count // self._page_size)
        self._first = (self._first // self._page_size + by) % pages * self._page_size
        self.redraw()

    def zoom(self, by: int) -> None:
        closest = self._closest_zoom
        self._zoom = min(max(min(self._zoom, closest) + by, 0), closest)
        self.redraw()

    def titles(self) -> tuple[Content, Content]:
        if not (tape := self.view.tape):
            return styled("Episode"), BLANK
        steps = self._steps(tape)
        zoomed = f"steps {steps.start + 1}–{steps.stop}" if len(steps) < tape.length else ""
        last = min(self._first + self._page_size, self._count)
        page = f"↑↓ {self._first + 1}–{last} of {self._count}" if self.has_pages else ""
        read = styled("▪ the reward reads it", _READ) if any(c.read for c in tape.signals) else ""
        return dotted(styled(f"Seed {tape.trace.script.level}"), zoomed), dotted(read, page)

    def draw(self, width: int, height: int) -> list[Content]:
        tape = self.view.tape
        if not (tape and tape.length):
            return wrapped(self.view.notice, width, MUTED)
        tall = 3 if height >= ROOMY_HEIGHT else 1
        if (size := max(1, height // tall - len(tape.rewards))) != self._page_size:
            self._page_size = size
            self.post_message(self.Paged())
        if not self.has_pages:
            tall = min(height // (len(tape.rewards) + self._count), 5)
        self._first = min(self._first, self._count - 1) // self._page_size * self._page_size
        shown = [*zip(tape.rewards, (CURRENT, MUTED), strict=True)]
        shown += [(c, _ink(c)) for c in tape.signals[self._first :][: self._page_size]]
        longest = max(len(_abridged(channel.name)) for channel in (*tape.rewards, *tape.signals))
        margin = min(longest + 1, width // 3) + VALUE_WIDTH + 1
        rows = []
        for channel, ink in shown:
            labels = self._labels(channel, ink, margin, max(tall, 1))
            plot = self._plot(tape, channel, ink, max(1, width - margin - 1), len(labels))
            rows += [label + row for label, row in zip(labels, plot, strict=True)]
        return rows

    @property
    def _count(self) -> int:
        return len(self.view.tape.signals) if self.view.tape else 0

    @property
    def _closest_zoom(self) -> int:
        length, zoom = self.view.tape.length if self.view.tape else 0, 0
        while length // ZOOM ** (zoom + 1) >= FEWEST_STEPS:
            zoom += 1
        return zoom

    def _steps(self, tape: Tape) -> range:
        """The indices in sight. They move by whole windows, so that most frames are cached."""
        span = max(1, -(-tape.length // int(ZOOM ** min(self._zoom, self._closest_zoom))))
        start = min(max(self.view.at - 1, 0) // span * span, max(tape.length - span, 0))
        return range(start, start + span)

    def _labels(self, channel: Channel, ink: str, width: int, height: int) -> list[Content]:
        now = channel.values[self.view.at - 1] if self.view.at else None
        value = styled("–", FAINT) if now is None else styled(precise(now), "bold")
        name = _fitted(channel.name, width - VALUE_WIDTH - 2)
        title = styled(f"{'▪' if channel.read else ' '}{name}", ink)
        if height == 1:
            return [spread(title, value, width) + " "]
        # With room, the value goes under the name, and the limits label an axis.
        low, high = (styled(short(limit), MUTED) for limit in channel.limits)
        left = [title, " " + value, *[BLANK] * (height - 2)]
        right = [BLANK if channel.constant else high, *[BLANK] * (height - 2), low]
        axis = ["╷", *"│" * (height - 2), "╵"]
        return [
            spread(label, limit, width) + styled(line, FAINT)
            for label, limit, line in zip(left, right, axis, strict=True)
        ]

    def _plot(
        self, tape: Tape, channel: Channel, ink: str, width: int, height: int
    ) -> list[Content]:
        steps, at = self._steps(tape), self.view.at
        rows = [styled(row, ink) for row in strip(channel, steps, width, height)]
        if not at:
            return rows
        cursor = column_of(at - 1, steps, width)
        return [
            row.stylize(_CURSOR, cursor, cursor + 1).stylize(_faded(ink), cursor + 1)
            for row in rows
        ]


def _ink(channel: Channel) -> str:
    return _READ if channel.read else _ACTION if channel.name.startswith("action") else _OTHER


def _faded(ink: str) -> str:
    return f"{ink.split()[0]} 45%"


def _abridged(name: str) -> str:
    """`info["speed"]` is `speed`, and `obs["position"][0]` is `obs.position[0]`."""
    return re.sub(r'\["([^"]*)"\]', r".\1", name).removeprefix("info.")


def _fitted(name: str, width: int) -> str:
    """Cut in the middle, as an index at the end is what tells neighbours apart."""
    name = _abridged(name)
    return name if len(name) <= width else f"{name[: max(0, width - 4)]}…{name[-3:]}"
