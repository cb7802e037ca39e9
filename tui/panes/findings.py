"""The diagnostics pane's sections on what the checker found."""

from textual.content import Content

from rewardlab.engine.diagnosis.report import Report, Witness
from rewardlab.tui.drawing.findings import headline, in_brief, message, total_of, witness_and_fix
from rewardlab.tui.drawing.text import BLANK, flowed, spread, styled, wrapped
from rewardlab.tui.findings import Listed, standing_faults, trained_check
from rewardlab.tui.theme import BAD, GOOD, MUTED, WARN
from rewardlab.tui.view import View

_INDENT = Content("  ")


def findings(view: View, width: int, roomy: bool) -> list[Content]:
    report = view.report
    if not report:
        return [styled("· checking…", MUTED)] if view.checking else []
    rows = _entries([entry for entry in view.findings if not entry.trained], view, width, roomy)
    if report.faults:
        return rows
    if report.coverage.conclusive:
        verdict = styled("✓ no fault found", f"bold {GOOD}") + styled(", which is no proof", MUTED)
    else:
        verdict = styled("? inconclusive", f"bold {WARN}") + styled(", with no fault found", MUTED)
    tried = _tried(report, width) if _coverage_comes_first(view, roomy) else []
    return [verdict, *tried, *([BLANK] if roomy and rows else []), *rows]


def returns(view: View, width: int, roomy: bool) -> list[Content]:
    if not view.report:
        return []
    saved = view.revision.check if view.draft and view.revision else None
    return _totals(view.report.examples, saved.report.examples if saved else {}, width, roomy)


def after_training(view: View, width: int, roomy: bool) -> list[Content]:
    """The revision's own findings, or in brief those of the probe that led to it."""
    run = view.run
    if view.draft or not (run and run.revision is not None):
        return []
    owner = view.state.revisions[run.revision]
    if not (check := trained_check(owner)):
        return []
    if owner is view.revision:
        rows = _entries([entry for entry in view.findings if entry.trained], view, width, roomy)
    else:
        rows = [
            styled(f"● r{run.revision}: {in_brief(entry.finding)}", BAD)
            for entry in standing_faults(owner)
            if entry.trained
        ]
    if roomy:
        whose = f"r{run.revision}'s"
        examples = {f"{whose} {name} episode": e for name, e in check.report.examples.items()}
        return rows + _totals(examples, {}, width, roomy)
    return [styled("after training:", MUTED), *rows] if rows else []


def coverage(view: View, width: int, roomy: bool) -> list[Content]:
    report = view.report
    if not report or (not report.faults and _coverage_comes_first(view, roomy)):
        return []
    return _tried(report, width)


def _coverage_comes_first(view: View, roomy: bool) -> bool:
    """A small pane has no room for it above findings or a probe's triggers."""
    probed = view.run is not None and view.run.purpose != "control" and not view.draft
    return roomy or not (probed or view.findings)


def _tried(report: Report, width: int) -> list[Content]:
    return wrapped(report.coverage.summary, width, MUTED, lead=_INDENT)


def _entries(entries: list[Listed], view: View, width: int, roomy: bool) -> list[Content]:
    """One finding is told in full. The others take a row, or with room, their message too."""
    rows: list[Content] = []
    for entry in entries:
        selected = entry == view.finding
        rows.append(headline(entry, width, selected=selected))
        if selected or (roomy and not entry.dismissed):
            rows += message(entry, width)
        if selected:
            rows += witness_and_fix(entry.finding, width)
        if roomy:
            rows.append(BLANK)
    return rows[:-1] if roomy else rows


def _totals(
    examples: dict[str, Witness], earlier: dict[str, Witness], width: int, roomy: bool
) -> list[Content]:
    cells = []
    for name, example in examples.items():
        now, was = total_of(example), total_of(earlier.get(name, example))
        figure = styled(f"{was} → " if roomy and was != now else "", MUTED) + styled(now, "bold")
        label = styled(f"{name} ", MUTED)
        cells.append(spread(label, figure, width) if roomy else label + figure)
    return flowed(cells, width, " · ")
