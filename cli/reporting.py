"""What `report` prints."""

import json
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.text import Text

from rewardlab.cli.printing import say
from rewardlab.sessions.experiments.reporting.api import report, write_files
from rewardlab.sessions.experiments.reporting.tables import progress, tables_of
from rewardlab.sessions.experiments.reporting.text import Table, line

GAP = 2


def print_report(folders: Sequence[Path], as_json: bool) -> None:
    found = report(*folders, write=False)
    if as_json:
        files = [str(path.absolute()) for path in write_files(found)]
        say(json.dumps(found.as_data() | {"files": files}))
        return
    console = Console()
    console.print(Text(line(found.title), "bold"))
    if cells := progress(found):
        console.print(Text(cells))
    for each in tables_of(found):
        _print_table(console, each)
    # Last, so that the tables show at once, and even if the folder can't be written to.
    page, *others = write_files(found)
    say(f"\nWrote {page}, with {', '.join(path.name for path in others)}", stderr=True)


def _print_table(console: Console, shown: Table) -> None:
    console.print(Text(f"\n{shown.caption}", "bold"))
    console.print(Text(shown.provenance, "dim"))
    widths = [max(map(cell_len, cells)) for cells in zip(shown.headings, *shown.rows, strict=True)]
    # Where the columns don't fit, the first becomes a line above its rows.
    stacked = shown.grouped and sum(widths) + GAP * (len(widths) - 1) > console.width
    if stacked:
        widths[0] = 0
    while sum(widths) + GAP * (len(widths) - 1) > console.width and max(widths) > 4:
        widths[widths.index(max(widths))] -= 1

    console.print(Text(_grid(console, widths, [shown.headings]), "bold"))
    console.print("─" * min(console.width, sum(widths) + GAP * (len(widths) - 1)), style="dim")
    for rows in shown.sections:
        if stacked:
            console.print(Text(rows[0][0], "bold"))
        console.print(Text(_grid(console, widths, [rows[0], *(["", *r[1:]] for r in rows[1:])])))
    for note in shown.notes:
        console.print(Text(note, "dim"))


def _grid(console: Console, widths: list[int], rows: list[list[str]]) -> str:
    """A cell that is too wide is wrapped, never cut."""
    lines = []
    for row in rows:
        cells = [
            [part.plain.rstrip() for part in Text(cell).wrap(console, width)] if width else []
            for cell, width in zip(row, widths, strict=True)
        ]
        for parts in zip_longest(*cells, fillvalue=""):
            lines.append((" " * GAP).join(map(set_cell_size, parts, widths)).rstrip())
    return "\n".join(lines)
