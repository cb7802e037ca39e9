"""The highlighted module: its code, and what it paid and was worth in the probes."""

from textual.content import Content

from rewardlab.tui.drawing.chart import Series, bounds, chart, round_up, x_axis
from rewardlab.tui.drawing.knockout import effect, sides
from rewardlab.tui.drawing.source import listing, numbered
from rewardlab.tui.drawing.text import BLANK, dotted, spread, styled, wrapped
from rewardlab.tui.modules import Member
from rewardlab.tui.panes.curves import legend_key
from rewardlab.tui.panes.pane import Pane
from rewardlab.tui.theme import BAD, CURRENT, EARLIER, FAINT, MUTED, WARN
from rewardlab.tui.view import View, run_name

ROOMY_HEIGHT = 12


class ModuleCode(Pane[Member | None], can_focus=True):
    note = ""
    _drawn: object = None

    def titles(self) -> tuple[Content, Content]:
        return styled(self.view.name if self.view else "Module"), dotted(self.note)

    def redraw(self) -> None:
        drawn = (self.view and self.view.module, self.note, self.scrollable_content_region.size)
        if drawn != self._drawn:
            self._drawn = drawn
            super().redraw()

    def draw(self, width: int, height: int) -> list[Content]:
        if not self.view:
            return []
        module, rows = self.view.module, []
        if module.description:
            about = wrapped(module.description, width - 2, MUTED)
            rows = [*(styled("▎ ", FAINT) + row for row in about), BLANK]
        return rows + [
            row for block in listing(numbered(module.source), width, {}) for row in block
        ]


class ModuleDetail(Pane[View], can_focus=True):
    member: Member | None = None

    def titles(self) -> tuple[Content, Content]:
        return styled(
            "Left out" if self.member and self.member.left_out else "Pay and effect"
        ), BLANK

    def draw(self, width: int, height: int) -> list[Content]:
        if not (member := self.member):
            return []
        if member.left_out:
            why = f"It doesn't fit this task: {member.left_out}"
            return wrapped(why, width, lead=styled("✗ ", BAD))
        notes = wrapped("Your change waits for next round.", width, WARN) * member.pending
        for knockout in reversed(member.knockouts):
            notes.append(styled("Knock-out ", MUTED) + effect(self.view, knockout))
            for label, text in sides(self.view, knockout).items():
                notes += wrapped(text, width, lead=styled(f"  {label} ".ljust(11), MUTED))
        return self._pay(member, width, max(4, height - len(notes))) + notes

    def _pay(self, member: Member, width: int, height: int) -> list[Content]:
        if not (witness := member.witness):
            return wrapped("No probed candidate holds it yet.", width, MUTED)
        unit, roomy = witness.budget.unit, height >= ROOMY_HEIGHT
        others = [run for run in member.probes if run is not witness and not run.twin]
        behind = zip(others[-len(EARLIER) if roomy else -1 :], EARLIER, strict=False)
        runs = [*behind, (witness, CURRENT)]
        series = [Series(run_name(run), style, member.pay(run, unit)) for run, style in runs]
        reach = max((one.points[-1][0] for one in series if one.points), default=0)
        x_end = round_up(reach * 0.98) or witness.budget.amount
        legend = Content("  ").join(legend_key(one) for one in reversed(series))
        axis = x_axis(width, x_end, unit) if roomy else []
        plot = chart(series, width, height - 1 - len(axis), x_end, bounds(series, 0.01))
        return [spread(styled("paid per episode", MUTED), legend, width), *plot, *axis]
