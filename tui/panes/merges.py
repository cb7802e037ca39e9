"""What each round did to the pool, the latest first."""

from textual.content import Content

from rewardlab.engine.events import PoolMerged
from rewardlab.engine.pool.modules import Pool, by_name
from rewardlab.tui.drawing.text import BLANK, counted, dotted, flowed, styled, wrapped
from rewardlab.tui.panes.pane import Pane
from rewardlab.tui.score import score_text
from rewardlab.tui.theme import BAD, CURRENT, GOOD, MUTED, WARN
from rewardlab.tui.view import View

MARGIN = 10


class Merges(Pane[View], can_focus=True):
    _drawn: object = None

    def titles(self) -> tuple[Content, Content]:
        return styled("Merges and rollbacks"), BLANK

    def redraw(self) -> None:
        pool = self.view.state.pool
        drawn = (len(pool.merges), pool.seeded, self.scrollable_content_region.size)
        if drawn != self._drawn:
            self._drawn = drawn
            super().redraw()

    def draw(self, width: int, height: int) -> list[Content]:
        pool = self.view.state.pool
        before, rows = pool.seeded.pool if pool.seeded else (), self._seeding(width)
        for merge in pool.merges:
            rows = self._merge(merge, before, width) + rows
            before = merge.pool
        return rows or [styled("The first round hasn't ended.", MUTED)]

    def _merge(self, merge: PoolMerged, before: Pool, width: int) -> list[Content]:
        state = self.view.state

        def scored(numbers: tuple[int, ...], style: str) -> list[Content]:
            return [styled(f"r{n} {score_text(state, state.probe_of(n))}", style) for n in numbers]

        dropped = [styled("dropped", MUTED), *scored(merge.dropped, MUTED)] if merge.dropped else []
        rows = flowed([outcome(merge), *scored(merge.kept, ""), *dropped], width - MARGIN)
        first, *rest = rows + flowed(_changes(before, merge.pool), width - MARGIN)
        label = styled(f"Round {merge.round}".ljust(MARGIN), "bold")
        return [label + first, *(row.pad_left(MARGIN) for row in rest)]

    def _seeding(self, width: int) -> list[Content]:
        if not (seeded := self.view.state.pool.seeded):
            return []
        rows = [
            styled("Seeded".ljust(MARGIN), "bold") + dotted(counted(len(seeded.pool), "module"))
        ]
        lead = styled("✗ ".rjust(MARGIN + 2), BAD)
        for name, why in seeded.left_out.items():
            rows += wrapped(f"{name} is left out: {why}", width, MUTED, lead)
        return rows


def outcome(merge: PoolMerged) -> Content:
    return styled("✓ merged", GOOD) if merge.kept else styled("↩ rolled back", WARN)


def _changes(before: Pool, after: Pool) -> list[Content]:
    old, new = by_name(before), by_name(after)
    rewritten = (name for name in new if name in old and old[name].source != new[name].source)
    return [
        *(styled(f"+{name}", GOOD) for name in new if name not in old),
        *(styled(f"~{name}", CURRENT) for name in rewritten),
        *(styled(f"-{name}", BAD) for name in old if name not in new),
    ]
