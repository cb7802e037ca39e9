"""Text for the terminal, with no control character left in it."""

import sys

from rewardlab.engine.text import plain

MOST_CELL_CHARS = 36


def say(text: str, stderr: bool = False) -> None:
    print(plain(text), file=sys.stderr if stderr else sys.stdout)


def relay(printed: str) -> None:
    if printed:
        say(f"The reward printed:\n{printed.rstrip()}", stderr=True)


def table(headings: list[str], rows: list[list[str]]) -> None:
    """Plain columns: rich takes over a second to lay out a thousand rows."""
    cells = [[_shortened(cell) for cell in row] for row in (headings, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    say("\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in cells))


def _shortened(cell: str) -> str:
    text = " ".join(cell.split())
    return text if len(text) <= MOST_CELL_CHARS else f"{text[: MOST_CELL_CHARS - 1]}…"
