"""A pool's modules in rows, each with its credits beside its measured effect."""

from textual.content import Content

from rewardlab.tui.drawing.knockout import effect
from rewardlab.tui.drawing.strip import sparkline
from rewardlab.tui.drawing.text import BLANK, dotted, short, styled
from rewardlab.tui.modules import Member, members_of
from rewardlab.tui.panes.merges import outcome
from rewardlab.tui.panes.table import Table, columns
from rewardlab.tui.theme import BAD, CURRENT, HEADING, MUTED, WARN
from rewardlab.tui.view import View

_RIGHT = ("Weight", "Model", "Corr.", "Effect", "Uses")


class ModuleList(Table[View]):
    def __init__(self, view: View) -> None:
        super().__init__(view)
        self._members = members_of(view.state)

    @property
    def count(self) -> int:
        return len(self._members)

    @property
    def highlighted(self) -> Member | None:
        return self._members[self.cursor] if self._members else None

    def show(self, view: View) -> None:
        was, self._members = self.highlighted, members_of(view.state)
        found = (at for at, each in enumerate(self._members) if was and each.name == was.name)
        self.cursor = next(found, max(0, min(self.cursor, self.count - 1)))
        super().show(view)

    def titles(self) -> tuple[Content, Content]:
        state = self.view.state
        latest = BLANK
        if state.pool.merges:
            merge = state.pool.merges[-1]
            latest = styled(f"round {merge.round} ", MUTED) + outcome(merge)
        return dotted(styled("Pool"), "settled: fork to change it" if state.final else ""), latest

    def draw(self, width: int, height: int) -> list[Content]:
        if not self._members:
            return [styled(" No module has been written yet.", MUTED)]
        widths = {"Weight": 6, "Model": 6, "Corr.": 6, "Effect": 10, "Uses": 5}
        widths["Pay"] = 11 if width >= 86 else 7
        spare = width - sum(widths.values()) - len(widths) - 4
        name = min(max(7, *(len(each.name) for each in self._members)), max(6, spare - 12))
        widths = {"Module": name} | widths | {"Marks": max(0, spare - name)}
        head = {name: styled(name, HEADING) for name in widths}
        head["Pay"] = head["Pay"].pad_left(1)

        def row(at: int) -> Content:
            cells = self._cells(self._members[at], widths["Pay"] - 1)
            return columns(cells, widths, _RIGHT).pad_left(1)

        return self.in_sight(columns(head, widths, _RIGHT).pad_left(1), row, width, height)

    def _cells(self, member: Member, curve: int) -> dict[str, Content]:
        module, run = member.module, member.witness
        if member.left_out:
            return {"Module": styled(member.name, MUTED), "Marks": styled("✗ left out", BAD)}
        weight = 0 if module.off else module.fixed_weight or module.weight
        pay = member.pay(run, run.budget.unit) if run else []
        amounts = [0.0, *(amount for _, amount in pay)]
        blocks = sparkline(pay, curve, pay[-1][0] or 1, (min(amounts), max(amounts))) if pay else ""
        return {
            "Module": styled(member.name, "bold" if weight else MUTED),
            "Weight": styled(short(weight)) if weight else styled("–", MUTED),
            "Model": styled(f"{module.model_credit:.2f}"),
            "Corr.": styled(f"{module.correlation_credit:.2f}"),
            "Effect": effect(self.view, member.knockouts[-1]) if member.knockouts else BLANK,
            "Uses": styled(str(module.uses), MUTED),
            "Pay": styled(f" {blocks}", MUTED if run and run.result else CURRENT),
            "Marks": _marks(member),
        }


def _marks(member: Member) -> Content:
    module = member.module
    marks = [
        ("off", WARN, module.off),
        ("locked", CURRENT, module.locked),
        ("fixed", CURRENT, module.fixed_weight),
        ("pending", WARN, member.pending),
        ("new", MUTED, member.on_trial),
    ]
    return Content(" ").join(styled(word, style) for word, style, holds in marks if holds)
