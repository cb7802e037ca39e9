"""The code of a comparison's two sides: side by side where there is room, else interleaved."""

from dataclasses import replace
from itertools import groupby, zip_longest

from textual.content import Content

from rewardlab.tui.drawing.source import Line, compared, listing, numbered
from rewardlab.tui.drawing.text import BLANK, dotted, styled, wrapped
from rewardlab.tui.matchup import LOOKS, Matchup
from rewardlab.tui.panes.pane import Pane
from rewardlab.tui.theme import BAD, FAINT, GOOD, MUTED

SPLIT_WIDTH = 120
NO_CODE = "The control has no code: it trains on the task's own reward."


class Diff(Pane[Matchup], can_focus=True):
    _drawn: object = None
    _first_change = 0

    def redraw(self) -> None:
        # A revision never changes, so new curve points leave nothing to lay out again.
        sources = [(side.label, side.source) for side in self.view.sides]
        if (drawn := (sources, self.scrollable_content_region.size)) != self._drawn:
            self._drawn = drawn
            super().redraw()
            in_sight = self._first_change < self.scrollable_content_region.height - 2
            top = 0 if in_sight else self._first_change - 1
            self.call_after_refresh(self.scroll_to, y=top, animate=False)

    def titles(self) -> tuple[Content, Content]:
        first, second = self.view.sides
        written = [
            f"{look.letter} {side.label}"
            for look, side in zip(LOOKS, self.view.sides, strict=True)
            if side.source
        ]
        if len(written) < len(LOOKS):
            return styled(" · ".join(["Code", *written])), BLANK
        changes = [line.change for line in compared(second.source, first.source)]
        added, removed = changes.count("+"), changes.count("-")
        tally = dotted(styled(f"+{added} only in A", GOOD), styled(f"-{removed} only in B", BAD))
        title = f"Code · {' │ '.join(written)}"
        return styled(title), tally if added or removed else dotted("the same on both sides")

    def draw(self, width: int, height: int) -> list[Content]:
        first, second = self.view.sides
        self._first_change = 0
        if not (first.source and second.source):
            control = None in (first.revision, second.revision)
            note = wrapped(NO_CODE if control else "One side's reply held no code.", width, MUTED)
            source = first.source or second.source
            return note + (_rows(numbered(source), width) if source else [])
        rows: list[Content] = []
        others = iter(numbered(second.source))
        lines = compared(second.source, first.source)
        for changed, group in groupby(lines, key=lambda line: line.change != " "):
            if changed and not self._first_change:
                self._first_change = max(1, len(rows))
            hunk = list(group)
            if width < SPLIT_WIDTH:
                rows += _rows(hunk, width)
                continue
            left = [line for line in hunk if line.change != "-"]
            right = [replace(next(others), change=x.change) for x in hunk if x.change != "+"]
            rows += _beside(left, right, width)
        return rows


def _rows(lines: list[Line], width: int) -> list[Content]:
    return [row for block in listing(lines, width, {}) for row in block]


def _beside(left: list[Line], right: list[Line], width: int) -> list[Content]:
    half, rule = (width - 3) // 2, styled(" │ ", FAINT)
    blocks = zip_longest(listing(left, half, {}), listing(right, half, {}), fillvalue=[BLANK])
    return [
        one.truncate(half, pad=True) + rule + other
        for ones, others in blocks
        for one, other in zip_longest(ones, others, fillvalue=BLANK)
    ]
