"""One row for a whole episode: where it paid, and where the viewer is."""

from textual.content import Content

from rewardlab.tui.drawing.text import BLANK, styled
from rewardlab.tui.moment import Moment, Tape
from rewardlab.tui.panes.pane import Pane
from rewardlab.tui.theme import BAD, CURRENT, FAINT, GOOD, MUTED, WARN

_ENDINGS = {"solved": GOOD, "died": BAD, "failed": BAD, "timed out": WARN}


class Timeline(Pane[Moment]):
    doing = ""
    """Such as "paused"."""

    def draw(self, width: int, height: int) -> list[Content]:
        tape, at = self.view.tape, self.view.at
        left = styled(f"{self.doing} ", f"bold {CURRENT}")
        if not tape:
            return [left]
        left += styled(f"step {str(at).rjust(len(str(tape.length)))} of {tape.length} ", MUTED)
        ending = tape.trace.ending
        right = styled(f" {ending}", _ENDINGS.get(ending, MUTED)) if ending else BLANK
        return [left + _track(tape, at, width - left.cell_length - right.cell_length) + right]


def _track(tape: Tape, at: int, width: int) -> Content:
    if width < 1:
        return BLANK

    def column(step: int) -> int:
        return round(step / max(tape.length, 1) * (width - 1))

    cursor = column(at)
    cells = [("━", CURRENT) if x < cursor else ("─", FAINT) for x in range(width)]
    net: dict[int, float] = {}
    for step, amount in tape.payouts.items():
        net[column(step)] = net.get(column(step), 0.0) + amount
    for x, amount in net.items():
        glyph, style = ("▴", GOOD) if amount > 0 else ("▾", WARN)
        cells[x] = (glyph, style if x < cursor else f"{style} 55%")
    cells[cursor] = ("█", "$foreground")
    return Content.assemble(*cells)
