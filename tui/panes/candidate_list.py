"""Every revision in a row: where it came from, what was found in it and how it scores."""

from textual.content import Content

from rewardlab.sessions.state import RevisionState
from rewardlab.tui.drawing.findings import kind_name
from rewardlab.tui.drawing.reply import approach, explanation
from rewardlab.tui.drawing.strip import sparkline
from rewardlab.tui.drawing.text import BLANK, dotted, styled
from rewardlab.tui.fate import fate_of
from rewardlab.tui.findings import findings_of
from rewardlab.tui.ordering import Order, Placed, ordered
from rewardlab.tui.panes.table import Table, columns
from rewardlab.tui.score import has_success, score_text
from rewardlab.tui.theme import BAD, CURRENT, FAINT, HEADING, MUTED
from rewardlab.tui.view import View

_RIGHT = ("Round", "Score")


class CandidateList(Table[View]):
    def __init__(self, view: View) -> None:
        super().__init__(view)
        self.order: Order = "as a tree" if view.state.spec.strategy == "rf-agent" else "by number"
        self.marked: set[int] = set()
        self._placed = ordered(view.state, self.order)
        self._seek(view.selected)

    @property
    def count(self) -> int:
        return len(self._placed)

    @property
    def highlighted(self) -> int | None:
        return self._placed[self.cursor].number if self._placed else None

    def show(self, view: View) -> None:
        was, self._placed = self.highlighted, ordered(view.state, self.order)
        self.marked = {number for number in self.marked if number < self.count}  # After a rewind.
        self._seek(was)
        super().show(view)

    def go_to(self, number: int) -> None:
        self._seek(number)
        self.action_move(0)

    def _seek(self, number: int | None) -> None:
        found = (at for at, placed in enumerate(self._placed) if placed.number == number)
        self.cursor = next(found, max(0, min(self.cursor, self.count - 1)))

    def titles(self) -> tuple[Content, Content]:
        marked = f"{len(self.marked)} marked · esc unmarks" if self.marked else ""
        return dotted(styled("Candidates"), self.order), dotted(marked)

    def draw(self, width: int, height: int) -> list[Content]:
        if not self._placed:
            return [styled(" None has been written yet.", MUTED)]
        name = max(len(f"{each.branch}r{each.number}") for each in self._placed)
        roomy = width >= 86
        widths = {"": max(name, 3), "Round": 5, "Status": 12, "Score": 6}
        widths |= {"Curve": 11 if roomy else 9, "Findings": 13 if roomy else 11}
        widths["Approach"] = max(0, width - sum(widths.values()) - len(widths) - 4)
        limits = self._limits()

        def row(at: int) -> Content:
            placed = self._placed[at]
            mark = styled("• " if placed.number in self.marked else "  ", f"bold {CURRENT}")
            return mark + columns(self._cells(placed, widths["Curve"] - 1, limits), widths, _RIGHT)

        head = {name: styled(name, HEADING) for name in widths}
        head |= {
            name: head[name].pad_left(2 if name == "Status" else 1) for name in ("Status", "Curve")
        }
        return self.in_sight(columns(head, widths, _RIGHT).pad_left(2), row, width, height)

    def _limits(self) -> tuple[float, float]:
        """One scale for all rows, so that their curves can be compared."""
        if has_success(self.view.state):
            return 0.0, 1.0
        runs = (run for run in self.view.state.runs.values() if run.purpose == "probe")
        scores = [point.fitness for run in runs for point in run.curve[:1] + run.curve[-1:]]
        return min(scores, default=0.0), max(scores, default=1.0)

    def _cells(self, placed: Placed, curve: int, limits: tuple[float, float]) -> dict[str, Content]:
        state = self.view.state
        revision, probe = state.revisions[placed.number], state.probe_of(placed.number)
        fate, blocks = fate_of(self.view, revision), ""
        if probe:
            points = [(getattr(point, probe.budget.unit), point.fitness) for point in probe.curve]
            blocks = sparkline(points, curve, probe.budget.amount, limits)
        is_best = probe is not None and probe is self.view.best
        return {
            "": styled(placed.branch, FAINT) + styled(f"r{placed.number}", "bold"),
            "Round": styled(str(revision.round), MUTED),
            "Status": styled(f"{fate.mark:1} {fate.word}", fate.style),
            "Score": styled(score_text(state, probe) if blocks else "", "bold" if is_best else ""),
            "Curve": styled(f" {blocks}", MUTED if probe and probe.result else CURRENT),
            "Findings": _findings(revision),
            "Approach": self._approach(revision),
        }

    def _approach(self, each: RevisionState) -> Content:
        revision = each.revision
        parents = revision.parents[self.order == "as a tree" :]
        lead = "with" if self.order == "as a tree" else "from"
        kin = f"{lead} {' '.join(f'r{parent}' for parent in parents)}" if parents else ""
        twin = self.view.state.runs[each.runs[0].twin] if each.runs and each.runs[0].twin else None
        if revision.author == "person":
            return dotted(styled("by you"), kin)
        said = revision.remarks or (each.call and explanation(each.call.text, revision.source))
        return dotted(
            styled(approach(revision.approach)),
            f"same as r{twin.revision}" if twin and twin.revision is not None else kin,
            str(each.failure or (each.rated.idea if each.rated else said or ""))[:200],
        )


def _findings(revision: RevisionState) -> Content:
    standing = [entry.finding for entry in findings_of(revision) if not entry.dismissed]
    if not standing:
        return styled("none", FAINT) if revision.check else BLANK
    worst = min(standing, key=lambda finding: finding.severity != "fault")
    more = f" +{len(standing) - 1}" if standing[1:] else ""
    glyph, style = ("●", BAD) if worst.severity == "fault" else ("◇", MUTED)
    return styled(f"{glyph} {kind_name(worst)}", style) + styled(more, MUTED)
