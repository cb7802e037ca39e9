"""A report as a compiler would print it: the place, the source, the evidence and the fix."""

from rich.text import Text

from rewardlab.engine.diagnosis.report import Finding, Report
from rewardlab.engine.text import plain

_STYLES = {"fault": "bold red", "note": "bold yellow"}


def report_text(report: Report, name: str, source: str) -> Text:
    lines = plain(source).split("\n")
    parts = [_finding(finding, name, lines) for finding in report.findings]
    totals = (f"{what} {each.total:.3g}" for what, each in report.examples.items())
    if report.examples:
        parts.append(Text(f"Returns: {', '.join(totals)}."))
    faults, notes = len(report.faults), len(report.findings) - len(report.faults)
    verdict = f"{_count(faults, 'fault')}, {_count(notes, 'note')}. "
    caveat = "" if faults else " Finding no fault is not a proof."
    style = _STYLES["fault"] if faults else "bold green"
    parts.append(Text.assemble((verdict, style), plain(report.coverage.summary), caveat))
    return Text("\n").join(parts)


def _finding(finding: Finding, name: str, lines: list[str]) -> Text:
    style = _STYLES[finding.severity]
    place = f"{name}:{finding.lines[0]}" if finding.lines else name
    text = Text.assemble(
        (f"{plain(place)}: ", "bold"),
        (f"{finding.severity} [{finding.kind}] ", style),
        f"{plain(finding.message)}\n",
    )
    pay = finding.witness.pay if finding.witness else {}
    for number in sorted(line for line in finding.lines if 0 < line <= len(lines)):
        mark = "▶" if number == finding.lines[0] else " "
        text.append(f"{mark}", style).append(f"{number:4} │ ", "dim")
        text.append(lines[number - 1].expandtabs(4))
        if number in pay:
            text.append(f"  ← paid {pay[number]:+.3g}", style)
        text.append("\n")
    for label, content in (("witness", finding.witness), ("fix", finding.fix)):
        if content:
            text.append(f"      = {label}: ", "bold").append(f"{plain(str(content))}\n")
    return text


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
