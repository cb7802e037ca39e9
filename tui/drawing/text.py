"""Figures and prose as rows. Nothing here parses markup."""

from collections.abc import Callable

from textual.content import Content

from rewardlab.engine.text import plain
from rewardlab.sessions.state import Status
from rewardlab.tui.theme import BAD, CURRENT, FAINT, GOOD, HEADING, MUTED, WARN

BLANK = Content("")
NEGLIGIBLE = 1e-9
STATUS_MARKS: dict[Status, tuple[str, str]] = {
    "finished": ("✓", GOOD),
    "running": ("▶", CURRENT),
    "waiting": ("◆", WARN),
    "interrupted": ("■", WARN),
    "failed": ("✗", BAD),
}
DECIDED = {
    "accept": "accepted",
    "edit": "edited",
    "re-prompt": "re-prompted",
    "reject": "rejected",
    "repair": "sent back",
    "give up": "given up",
}


def styled(text: str, style: str = "") -> Content:
    """One row, whatever the text holds."""
    return Content.styled(plain(text).replace("\n", " ").replace("\t", " "), style)


def wrapped(text: str, width: int, style: str = "", lead: Content = BLANK) -> list[Content]:
    """Prose as rows, hanging from `lead`."""
    indent = lead.cell_length
    rows = [
        row.rstrip()
        for line in plain(text).expandtabs(4).split("\n")
        for row in styled(line, style).wrap(max(4, width - indent))
    ]
    return [lead + row if number == 0 else row.pad_left(indent) for number, row in enumerate(rows)]


def flowed(items: list[Content], width: int, gap: str = "  ") -> list[Content]:
    """As many whole items to a row as fit."""
    rows: list[Content] = []
    for item in items:
        if rows and rows[-1].cell_length + len(gap) + item.cell_length <= width:
            rows[-1] += styled(gap, FAINT) + item
        else:
            rows.append(item)
    return rows


def spread(left: Content, right: Content, width: int) -> Content:
    """`right` at the right edge, and as much of `left` as fits."""
    room = max(0, width - right.cell_length - bool(right))
    return left.truncate(room, ellipsis=True, pad=True) + (" " if right else "") + right


def dotted(*parts: Content | str) -> Content:
    """The parts that aren't empty, between middle dots. Plain ones are muted."""
    rows = (styled(part, MUTED) if isinstance(part, str) else part for part in parts if part)
    return styled(" · ", FAINT).join(rows)


def bar(share: float, width: int, style: str = CURRENT) -> Content:
    filled = round(min(max(share, 0.0), 1.0) * width)
    return styled("━" * filled, style) + styled("─" * (width - filled), FAINT)


def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.0%}"


def short(number: float) -> str:
    """Three significant digits at most: 0.93, 412k, 1.5M."""
    rounded = float(f"{number:.3g}")
    for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if size <= abs(rounded) < size * 1000:
            return f"{rounded / size:g}{suffix}"
    return f"{rounded:g}" if abs(rounded) >= 1 else f"{number:.2g}"


def amount(number: float | None) -> str:
    """A return: whole where it is large enough that `short` would hide a gain."""
    if number is None:
        return "–"
    return f"{number:,.0f}" if 1e3 <= abs(number) < 1e6 else short(number)


def precise(number: float) -> str:
    """Enough digits to change from one step to the next, in eight characters."""
    return next(text for digits in (4, 3, 2, 1) if len(text := f"{number + 0:.{digits}g}") <= 8)


def signed(number: float) -> str:
    return f"{'+' if number > 0 else ''}{short(number)}"


def paid(number: float) -> Content:
    """A payment, or nothing where it is only rounding error."""
    if abs(number) < NEGLIGIBLE:
        return BLANK
    return styled(signed(number), GOOD if number > 0 else WARN)


def heading(name: str, width: int) -> Content:
    return styled(f"{name} ", HEADING) + styled("─" * (width - len(name) - 1), FAINT)


def tab_strip(tabs: list[Content], selected: int, width: int) -> Content:
    """As many tabs as fit, around the selected one."""
    tabs = [
        Content.assemble(("[", FAINT), tab, ("]", FAINT)).stylize_before("on $primary 16%")
        if index == selected
        else Content.assemble(" ", tab, " ")
        for index, tab in enumerate(tabs)
    ]
    start, end = 0, len(tabs)
    while end - start > 1 and sum(tab.cell_length for tab in tabs[start:end]) > width - 2:
        if selected - start >= end - 1 - selected:
            start += 1
        else:
            end -= 1
    before, after = "«" if start else "", "»" if end < len(tabs) else ""
    return Content.assemble((before, MUTED), *tabs[start:end], (after, MUTED))


def long_tab_strip(tab: Callable[[int], Content], count: int, selected: int, width: int) -> Content:
    """Draws only the tabs that could come into sight."""
    reach = width // 4 + 1
    near = range(max(0, selected - reach), min(count, selected + reach))
    return tab_strip([tab(index) for index in near], selected - near.start, width)


def counted(number: int, noun: str) -> str:
    return f"{short(number)} {noun}{'' if number == 1 else 's'}"
