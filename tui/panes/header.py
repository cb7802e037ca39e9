"""The top two rows: what the session is, and each revision's fate."""

from textual.content import Content

from rewardlab.sessions.state import RevisionState
from rewardlab.tui.drawing.findings import kind_name
from rewardlab.tui.drawing.text import DECIDED, dotted, spread, styled, tab_strip
from rewardlab.tui.panes.pane import Pane
from rewardlab.tui.panes.spending import meter
from rewardlab.tui.score import has_success, score_of, score_text
from rewardlab.tui.theme import BAD, CURRENT, GOOD, MUTED, WARN
from rewardlab.tui.view import View

ID_CHARS = 6
"""Commands take the end of an id, too."""


class SessionHeader(Pane[View]):
    session_name = ""
    offers_brief = False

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
        about = dotted(task, name, origin, spec.strategy, designer)
        if about.cell_length + auto.cell_length >= width:
            about = dotted(task, name, origin, designer.removeprefix("designer: "))
        # The footer has no room for this key.
        hinted = dotted(styled("i", f"bold {CURRENT}") + styled(" task", MUTED), auto)
        fits = about.cell_length + hinted.cell_length < width
        return [
            spread(about, hinted if fits and self.offers_brief else auto, width),
            spread(_strip(self.view, width - cost.cell_length - 2), cost, width),
        ]


def _strip(view: View, width: int) -> Content:
    return tab_strip([_tab(view, number) for number in range(view.slots)], view.selected, width)


def _tab(view: View, number: int) -> Content:
    revisions = view.state.revisions
    fate = _fate(view, revisions[number]) if number < len(revisions) else styled("writing", CURRENT)
    return styled(f"r{number} ", "bold" if number == view.selected else MUTED) + fate


def _fate(view: View, revision: RevisionState) -> Content:
    if revision.failure:
        return styled("✗ failed", BAD)
    if revision.revision.id in view.state.open_reviews:
        return styled("◆ review", WARN)
    if not revision.runs:
        action = revision.decision.decision.action if revision.decision else ""
        if action == "repair" and revision.check and revision.check.standing:
            return styled(f"↩ {kind_name(revision.check.standing[0])}", BAD)
        return styled(DECIDED.get(action, "new"), MUTED)
    run = revision.runs[-1]
    score = score_text(view.state, run)
    if not run.result:
        return styled(f"{'▶' if view.going else '■'} {score}", CURRENT)
    if run.purpose == "full":
        return styled(f"★ {score}", GOOD)
    if any(trigger.state == "fired" for trigger in run.result.triggers):
        return styled(f"▲ {score}", WARN)
    success = score_of(view.state, run) if has_success(view.state) else None
    if success is not None and success >= view.state.spec.method.thresholds.solved:
        return styled(f"✓ {score}", GOOD)
    return styled(score)
