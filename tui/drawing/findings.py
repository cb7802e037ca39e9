"""Findings as rows, and as marks beside the code."""

from collections.abc import Iterable

from textual.content import Content

from rewardlab.engine.diagnosis.report import Finding, Witness
from rewardlab.tui.drawing.source import Mark
from rewardlab.tui.drawing.text import amount, dotted, spread, styled, wrapped
from rewardlab.tui.findings import Listed
from rewardlab.tui.theme import BAD, CURRENT, FAINT, GOOD, MUTED, WARN

_SEVERITIES = {"fault": ("●", BAD, "on $error 12%"), "note": ("◇", WARN, "on $warning 12%")}


def kind_name(finding: Finding) -> str:
    return finding.kind.replace("api_misuse", "API misuse")


def place(finding: Finding) -> str:
    return f"line {finding.lines[0]}" if finding.lines else ""


def severity_mark(finding: Finding) -> Content:
    glyph, style, _ = _SEVERITIES[finding.severity]
    return styled(f"{glyph} ", style)


def in_brief(finding: Finding) -> str:
    return ", ".join(filter(None, (kind_name(finding), place(finding))))


def total_of(witness: Witness) -> str:
    return "fails" if witness.total is None else amount(witness.total)


def headline(entry: Listed, width: int, *, selected: bool) -> Content:
    finding = entry.finding
    glyph, style, tint = _SEVERITIES[finding.severity]
    if entry.dismissed:
        glyph, style, tint = "×", MUTED, "on $foreground 8%"
    name = styled(f"{'▶' if selected else glyph} {kind_name(finding)}", f"bold {style}")
    verdict = styled("dismissed" if entry.dismissed else finding.severity, style)
    row = spread(dotted(name, place(finding)), verdict, width)
    return row.stylize_before(tint) if selected else row


def message(entry: Listed, width: int) -> list[Content]:
    return wrapped(entry.finding.message, width, MUTED if entry.dismissed else "", styled("  "))


def witness_and_fix(finding: Finding, width: int) -> list[Content]:
    rows = []
    if finding.witness:
        rows += wrapped(str(finding.witness), width, CURRENT, lead=styled("▸ ", FAINT))
    if finding.fix:
        rows += wrapped(f"Fix: {finding.fix}", width, GOOD, lead=styled("  "))
    return rows


def marks(entries: Iterable[Listed], selected: Listed | None) -> dict[int, Mark]:
    """For the line most to blame for each standing finding, and every line of the selected one."""
    marked: dict[int, Mark] = {}
    for entry in entries:
        glyph, style, _ = _SEVERITIES[entry.finding.severity]
        for line in () if entry.dismissed else entry.finding.lines[:1]:
            marked.setdefault(line, Mark(glyph, style))
    if selected:
        _, style, tint = _SEVERITIES[selected.finding.severity]
        for order, line in enumerate(selected.finding.lines):
            marked[line] = Mark("▷", style) if order else Mark("▶", style, tint)
    return marked
