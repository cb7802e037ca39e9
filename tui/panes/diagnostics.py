"""What the checker and the training run say about the reward, one section after another."""

import re
from collections.abc import Callable

from textual.content import Content

from rewardlab.engine.outcomes import Trigger
from rewardlab.sessions.state import RevisionState, Run
from rewardlab.tui.drawing.findings import headline, in_brief, message, witness_and_fix
from rewardlab.tui.drawing.text import (
    BLANK,
    DECIDED,
    amount,
    bar,
    dotted,
    flowed,
    heading,
    percent,
    short,
    spread,
    styled,
    wrapped,
)
from rewardlab.tui.findings import standing_faults
from rewardlab.tui.panes import findings
from rewardlab.tui.panes.health import health
from rewardlab.tui.panes.pane import Pane
from rewardlab.tui.panes.seeds import seeds
from rewardlab.tui.panes.spending import caps_reached, spending
from rewardlab.tui.score import has_success, score_of, score_text
from rewardlab.tui.theme import BAD, CURRENT, FAINT, GOOD, MUTED, WARN
from rewardlab.tui.view import View, run_name

ROOMY_HEIGHT = 18
HISTORY = 12
"""Revisions, around the selected one. The candidates screen has them all."""
_ON_TOP = ("Session failed", "Cap reached", "Result", "Seeds", "Returns")
_INDENT = Content("  ")
_TRIGGER_STATES = {
    "fired": ("▲", "FIRED", f"bold {WARN}"),
    "clear": ("○", "clear", GOOD),
}

Section = Callable[[View, int, bool], list[Content]]
"""Rows for a view, a width and whether there is room to spare. With none, it is left out."""


class Diagnostics(Pane[View], can_focus=True):
    keys = ""
    """What the screen offers for findings, which the footer has no room for."""
    _revealed: tuple[object, ...] = ()

    def titles(self) -> tuple[Content, Content]:
        view, run = self.view, self.view.run
        if view.draft:
            stale = "from the last text that ran" if view.draft.outdated and view.report else ""
            return styled("Diagnostics · your edit"), dotted(stale)
        trained = run.revision if run else None
        if view.report and trained not in (None, view.selected):
            subject = f" r{view.selected} · probe r{trained}"
        elif run and trained is not None:
            subject = f" {run_name(run)}"
        else:
            subject = f" r{view.selected}" if view.report else ""
        return styled(f"Diagnostics{subject}"), dotted(self.keys)

    def draw(self, width: int, height: int) -> list[Content]:
        view, roomy = self.view, height >= ROOMY_HEIGHT
        # Returns go first where they take one row, so that typing doesn't move them.
        order = [*SECTIONS] if roomy else sorted(SECTIONS, key=lambda name: name not in _ON_TOP)
        rows: list[Content] = []
        for name in order:
            if body := SECTIONS[name](view, width, roomy):
                rows += [heading(name, width), *body, BLANK] if roomy else body
        self._reveal_finding(rows, width, height)
        return rows[:-1] if roomy else rows

    def _reveal_finding(self, rows: list[Content], width: int, height: int) -> None:
        entry = self.view.finding
        subject = (self.view.selected, entry and entry.id, bool(self.view.draft), width, height)
        if subject == self._revealed:
            return
        # How far it scrolled while it was smaller no longer counts.
        resized, self._revealed = self._revealed[-2:] != subject[-2:], subject
        if entry and not self.view.draft:
            first = rows.index(headline(entry, width, selected=True))
            below = len(message(entry, width)) + len(witness_and_fix(entry.finding, width))
            self.reveal(first, first + below, afresh=resized)
        else:
            self.reveal(0, 0)


def _cause(view: View, width: int, roomy: bool) -> list[Content]:
    if view.status != "failed" or not view.state.ended:
        return []
    return wrapped(view.state.ended.cause, width, BAD, lead=styled("✗ ", BAD))


def _result(view: View, width: int, roomy: bool) -> list[Content]:
    final, control = view.state.final, view.state.control
    if not (final and final.result and (evaluation := final.result.evaluation)):
        return []
    state, chosen = view.state, f"★ r{final.revision}"
    runs = {chosen: final} | ({"  control": control} if control and control.last else {})
    scores = [score_of(state, run) or 0.0 for run in runs.values()]
    # A bar says nothing of a negative return.
    full = 1.0 if has_success(state) else max(scores) if min(scores) >= 0 else 0.0
    rows = [
        _meter(label, score / full if full else None, score_text(state, run), width, style)
        for (label, run), score, style in zip(
            runs.items(), scores, (f"bold {GOOD}", MUTED), strict=False
        )
    ]
    at_last, at_any = evaluation.success_rate, evaluation.any_step_success_rate
    differ = at_any is not None and percent(at_any) != percent(at_last)
    if differ:
        both = f"{percent(at_last)} at the last step, {percent(at_any)} at any"
        rows[1:1] = wrapped(both, width, lead=_INDENT)
    unseen = f"on {evaluation.episodes:,} unseen episodes"
    note = f"The task's own return {unseen}."
    if has_success(state):
        note = f"Success {unseen}; mean return {amount(evaluation.mean_return)}."
    if control and control.last and not (control.result and control.result.evaluation):
        note += f" The control's is from training, after {short(control.last.steps)} steps."
    return rows + (wrapped(note, width, MUTED, lead=_INDENT) if roomy else [])


def _triggers_of(view: View) -> tuple[Trigger, ...]:
    run = view.run
    return view.state.triggers(run) if run and run.last and run.purpose != "control" else ()


def _triggers(view: View, width: int, roomy: bool) -> list[Content]:
    if not (triggers := _triggers_of(view)):
        return [styled("· no probe yet" if roomy else "· triggers: no probe yet", MUTED)]
    applicable = (trigger for trigger in triggers if trigger.state != "not applicable")
    return [row for trigger in applicable for row in _trigger(trigger, width, roomy)]


def _inapplicable(view: View, width: int, roomy: bool) -> list[Content]:
    """Every task has some, so they come last, and those that share a reason share its rows."""
    by_reason: dict[str, list[str]] = {}
    for trigger in _triggers_of(view):
        if trigger.state == "not applicable":
            by_reason.setdefault(trigger.detail, []).append(trigger.name)
    lead = styled("· " if roomy else "n/a ", MUTED)
    return [
        row
        for reason, names in by_reason.items()
        for row in wrapped(f"{', '.join(names)}: {reason}", width, MUTED, lead)
    ]


def _trigger(trigger: Trigger, width: int, roomy: bool) -> list[Content]:
    mark, word, style = _TRIGGER_STATES[trigger.state]
    rows = [spread(styled(f"{mark} ", style) + styled(trigger.name), styled(word, style), width)]
    if not roomy:
        tight = re.sub(r" ([<>≤≥]) ", r"\1", trigger.detail)
        return rows + wrapped(tight, width, MUTED, lead=_INDENT)
    rows += wrapped(trigger.detail.replace(", ", "\n"), width, MUTED, lead=_INDENT)
    if trigger.state == "fired":
        rows += wrapped(trigger.meaning, width, WARN, lead=_INDENT)
    return rows


def _milestones(view: View, width: int, roomy: bool) -> list[Content]:
    run, control = view.run, view.state.control
    funnel, baseline = _funnel(run), _funnel(control) if run is not control else {}
    if not run or set(funnel) <= {"solved"}:  # That alone repeats the curve.
        return []
    style = MUTED if run is control else CURRENT
    if not roomy:
        steps = [
            styled(f"▸ {name} ", MUTED) + styled(percent(share), style)
            for name, share in funnel.items()
        ]
        return [_funnel_in_brief(funnel, width, style), *flowed(steps, width, " ")]

    def columns(name: str, own: str, other: str) -> Content:
        figures = styled(own, style) + styled(other.rjust(8) if baseline else "", MUTED)
        return spread(styled(name), figures, width)

    rows = [columns("", run_name(run), "control")]
    for name, share in funnel.items():
        rows += [
            columns(name, percent(share), percent(baseline.get(name))),
            bar(share, width, style),
        ]
    return rows


def _funnel_in_brief(funnel: dict[str, float], width: int, style: str) -> Content:
    """Its shape, and the milestone at which most episodes are lost."""
    shares = [min(max(share, 0.0), 1.0) for share in funnel.values()]
    shape = "".join("▁▂▃▄▅▆▇"[round(share * 6)] for share in shares)
    steps = zip(funnel, [1.0, *shares], shares, strict=False)
    name, before, after = max(reversed(list(steps)), key=lambda step: step[1] - step[2])
    left = Content.assemble(("funnel ", MUTED), (shape, style), " ", styled(name))
    return spread(left, styled(f"{before * 100:.0f}→{percent(after)}", style), width)


def _detours(view: View, width: int, roomy: bool) -> list[Content]:
    last = view.run.last if view.run else None
    return [
        spread(styled(name if roomy else f"detour: {name}", MUTED), styled(percent(share)), width)
        for name, share in (last.detours.items() if last else ())
    ]


def _printed(view: View, width: int, roomy: bool) -> list[Content]:
    if not (revision := view.revision):
        return []
    outputs = [revision.revision.printed, *(r.result.printed for r in revision.runs if r.result)]
    if not (printed := "\n".join(text.rstrip() for text in outputs if text.strip())):
        return []
    rows = [styled("│ ", FAINT) + row for row in wrapped(printed, width - 2)]
    return rows if roomy else [styled(f"r{view.selected} printed:", MUTED), *rows]


def _history(view: View, width: int, roomy: bool) -> list[Content]:
    first = max(0, min(view.selected - HISTORY // 2, len(view.state.revisions) - HISTORY))
    return [
        row
        for revision in view.state.revisions[first : first + HISTORY]
        for row in wrapped(
            _story(revision),
            width,
            "" if revision is view.revision else MUTED,
            lead=styled(
                f"r{revision.revision.id} ", "bold" if revision is view.revision else MUTED
            ),
        )
        if roomy
    ]


def _origin(view: View, width: int, roomy: bool) -> list[Content]:
    if not (origin := view.state.origin):
        return []
    return wrapped(f"Forked from r{origin.revision} of session {origin.session}.", width, MUTED)


def _story(revision: RevisionState) -> str:
    parts = [f"failed ({revision.failure.kind})"] if revision.failure else []
    if made := revision.decision:
        words = f": “{made.decision.text}”" if made.decision.action == "re-prompt" else ""
        by = " by auto" if made.by == "auto" else ""
        parts.append(DECIDED[made.decision.action] + by + words)
    parts += [f"● {in_brief(entry.finding)}" for entry in standing_faults(revision)]
    if revision.runs and (probe := revision.runs[0].result):
        parts += [f"▲ {trigger.name}" for trigger in probe.triggers if trigger.state == "fired"]
    return " · ".join(dict.fromkeys(parts)) or "proposed"


def _funnel(run: Run | None) -> dict[str, float]:
    return run.last.funnel if run and run.last else {}


def _meter(label: str, share: float | None, figure: str, width: int, style: str) -> Content:
    room = max(0, width - 18)
    meter = Content(" " * room) if share is None else bar(share, room, style)
    return Content.assemble((label.ljust(10), style), meter, (figure.rjust(8), style))


SECTIONS: dict[str, Section] = {
    "Session failed": _cause,
    "Cap reached": caps_reached,
    "Result": _result,
    "Seeds": seeds,
    "Findings": findings.findings,
    "Returns": findings.returns,
    "After training": findings.after_training,
    "Triggers": _triggers,
    "Milestones": _milestones,
    "Detours": _detours,
    "Printed": _printed,
    "Triggers that don't apply": _inapplicable,
    "Coverage": findings.coverage,
    "PPO health": health,
    "Caps": spending,
    "History": _history,
    "Origin": _origin,
}
