"""The form of a table, and how names and figures are written in one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

from rewardlab.engine.text import figure, plain
from rewardlab.sessions.experiments.reporting.statistics import Interval, Spread

NOTHING = "–"


@dataclass(frozen=True)
class Table:
    caption: str
    provenance: str
    headings: list[str]
    rows: list[list[str]]
    notes: list[str]
    grouped: bool
    """Its first column repeats, and can be shown once."""

    @property
    def sections(self) -> list[list[list[str]]]:
        if not self.grouped:
            return [[row] for row in self.rows]
        return [list(rows) for _, rows in groupby(self.rows, key=lambda row: row[0])]


def line(text: str) -> str:
    return " ".join(plain(text).split())


def table(
    provenance: str,
    caption: str,
    headings: Sequence[str],
    rows: Iterable[Sequence[str]],
    *notes: str,
    grouped: bool = True,
) -> Table:
    """Without the columns that are empty, and with no control character in any name."""
    body = list(rows)
    kept = [n for n in range(len(headings)) if not body or any(row[n] for row in body)]
    head, *cells = ([line(row[n]) for n in kept] for row in (headings, *body))
    remarks = [line(note) for note in notes if note]
    return Table(line(caption), line(provenance), head, cells, remarks, grouped)


def number(value: float, rate: bool) -> str:
    return f"{100 * value:.1f}" if rate else figure(value)


def mean_and_std(found: Spread | None, rate: bool) -> str:
    if not found:
        return NOTHING
    parts = [number(each, rate) for each in (found.mean, found.std) if each is not None]
    return " ± ".join(parts) + "%" * rate


def between(ends: Interval | None, rate: bool) -> str:
    return " to ".join(number(end, rate) for end in ends) if ends else ""


def p_value(value: float | None) -> str:
    return NOTHING if value is None else "<0.0001" if value < 0.0001 else f"{value:.4f}"
