"""The top two rows: what the session is, and each revision's fate."""

from textual.content import Content

from rewardlab.tui.drawing.text import counted, dotted, long_tab_strip, spread, styled
from rewardlab.tui.fate import fate_of
from rewardlab.tui.panes.pane import Pane
from rewardlab.tui.panes.spending import meter
from rewardlab.tui.score import has_success, score_text
from rewardlab.tui.theme import CURRENT, GOOD, MUTED
from rewardlab.tui.view import View

ID_CHARS = 6
"""Commands take the end of an id, too."""


class SessionHeader(Pane[View]):
    session_name = ""
    offers_brief = False
    lists_revisions = True
    """A screen that lists them itself has the search's progress in their place."""

    def draw(self, width: int, height: int) -> list[Content]:
        state, spec = self.view.state, self.view.state.spec
        task = styled(state.task.name if state.task else spec.task.name, "bold")
        auto = styled("● auto on", GOOD) if state.auto else styled("○ auto off", MUTED)
        designer = f"designer: {'rules (no model)' if spec.model == 'rules' else spec.model}"
        # A return means little by itself.
        baseline = state.control and not has_success(state)
        control = f"control {score_text(state, state.control)}" if baseline else ""
        cost = dotted(control, meter(state, width * 2 // 5 - len(control)))
        fork = state.origin
        origin = f"fork of {fork.session[-ID_CHARS:]} r{fork.revision}" if fork else ""
        name = styled(self.session_name).truncate(width // 4, ellipsis=True)
        second = _strip if self.lists_revisions else _progress
        progress = _round(self.view) if self.view.parallel and self.lists_revisions else ""
        about = dotted(task, name, origin, spec.strategy, progress, designer)
        if about.cell_length + auto.cell_length >= width:
            about = dotted(task, name, origin, progress, designer.removeprefix("designer: "))
        # The footer has no room for this key.
        hinted = dotted(styled("i", f"bold {CURRENT}") + styled(" task", MUTED), auto)
        fits = about.cell_length + hinted.cell_length < width
        return [
            spread(about, hinted if fits and self.offers_brief else auto, width),
            spread(second(self.view, width - cost.cell_length - 2), cost, width),
        ]


def _round(view: View) -> str:
    """The first is 0, as `--rounds` counts those after it. A change to the pool can add one."""
    now, last = len(view.state.rounds) - 1, view.state.spec.method.rounds
    return f"round {now} of {max(now, last)}" if now >= 0 and last else ""


def _progress(view: View, width: int) -> Content:
    best = view.best and f"best r{view.best.revision} {score_text(view.state, view.best)}"
    return dotted(_round(view), styled(best or ""), counted(len(view.state.revisions), "candidate"))


def _strip(view: View, width: int) -> Content:
    return long_tab_strip(lambda number: _tab(view, number), view.slots, view.selected, width)


def _tab(view: View, number: int) -> Content:
    name = styled(f"r{number} ", "bold" if number == view.selected else MUTED)
    if number >= len(view.state.revisions):
        return name + styled("writing", CURRENT)
    fate = fate_of(view, view.state.revisions[number])
    return name + styled(f"{fate.mark} {fate.score or fate.word}".strip(), fate.style)
