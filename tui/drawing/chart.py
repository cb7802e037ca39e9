"""Line charts in braille dots, two across and four down to a cell."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from textual.content import Content

from rewardlab.tui.drawing.text import short, styled
from rewardlab.tui.theme import FAINT, MUTED

AXIS_WIDTH = 6
BRAILLE = 0x2800
DOT_BITS = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))
_ROUND_NUMBERS = (1, 1.5, 2, 3, 4, 6, 8, 10)


@dataclass(frozen=True)
class Series:
    name: str
    style: str
    points: Sequence[tuple[float, float]]
    dashed: bool = False


def round_up(value: float) -> float:
    """The next round number. Axes end on these, so a growing curve seldom moves the rest."""
    if value <= 0:
        return 0.0
    power = 10.0 ** math.floor(math.log10(max(value, 1e-9)))
    return next((n * power for n in _ROUND_NUMBERS if value <= n * power < math.inf), value)


def bounds(series: Sequence[Series], least: float) -> tuple[float, float]:
    """Round limits that hold zero and every value. They span `least`, so noise stays small."""
    values = [0.0, *(y for one in series for _, y in one.points)]
    # A dip that is too shallow to draw would only leave an axis label such as -0.001.
    dips = -min(values) > max(*values, least) / 50
    low = -round_up(-min(values)) if dips else 0.0
    high = round_up(max(*values, least + min(values)))
    return (low, high) if low < high else (0.0, 1.0)


def chart(
    series: Sequence[Series],
    width: int,
    height: int,
    x_end: float,
    limits: tuple[float, float],
    *,
    as_percent: bool = False,
) -> list[Content]:
    """Later series cover earlier ones. With room, each is named where it ends."""
    columns, (low, high) = max(1, width - AXIS_WIDTH), limits
    cells = [[(" ", "")] * columns for _ in range(height)]
    ends = []
    for one in series:
        masks: dict[tuple[int, int], int] = {}
        dots = list(_trace(one.points, columns * 2, height * 4, x_end, limits))
        for x, y in dots[::2] if one.dashed else dots:
            masks[y // 4, x // 2] = masks.get((y // 4, x // 2), 0) | DOT_BITS[y % 4][x % 2]
        for (row, column), mask in masks.items():
            cells[row][column] = (chr(BRAILLE + mask), one.style)
        ends += [(one, y // 4, x // 2) for x, y in dots[-1:]]
    if height >= 6:
        for one, row, column in reversed(ends):
            _name_end(cells, one, row, column)

    ticks = {height - 1: low, 0: high}
    zero_row = round(high / (high - low) * (height * 4 - 1)) // 4
    if low < 0 < high:
        ticks.setdefault(zero_row, 0.0)
    elif height >= 7 and height % 2:
        ticks[height // 2] = (low + high) / 2
    rows = []
    for number, row_cells in enumerate(cells):
        tick = ticks.get(number)
        label = "" if tick is None else f"{tick:.0%}" if as_percent else _tick(tick)
        runs = groupby(row_cells, key=lambda cell: cell[1])
        rows.append(
            Content.assemble(
                (label.rjust(AXIS_WIDTH - 1), MUTED),
                ("┤" if label else "│", FAINT),
                *(("".join(glyph for glyph, _ in run), style) for style, run in runs),
            )
        )
    return rows


def x_axis(width: int, x_end: float, unit: str) -> list[Content]:
    columns = max(1, width - AXIS_WIDTH)
    labels = "0" + f"{short(x_end)} {unit}".rjust(columns)
    return [
        styled("╰" + "─" * columns, FAINT).pad_left(AXIS_WIDTH - 1),
        styled(labels, MUTED).pad_left(AXIS_WIDTH - 1),
    ]


def _tick(value: float) -> str:
    """Rounded further where it would be cut, which turns -1.25k into -1.25."""
    labels = (short(float(f"{value:.{digits}g}")).replace("-0.", "-.") for digits in (2, 1))
    return next((text for text in (short(value), *labels) if len(text) < AXIS_WIDTH), "")


def _trace(
    points: Sequence[tuple[float, float]],
    across: int,
    down: int,
    x_end: float,
    limits: tuple[float, float],
) -> Iterator[tuple[int, int]]:
    """The dots of an unbroken line through the mean of each column's points."""
    low, high = limits
    before = None
    for column, group in groupby(points, key=lambda point: round(point[0] / x_end * (across - 1))):
        shares = [(y - low) / (high - low) for _, y in group]
        x = min(max(column, 0), across - 1)
        y = round((1 - min(max(sum(shares) / len(shares), 0.0), 1.0)) * (down - 1))
        from_x, from_y = before or (x, y)
        length = max(abs(x - from_x), abs(y - from_y), 1)
        for step in range(1, length + 1):
            share = step / length
            yield round(from_x + (x - from_x) * share), round(from_y + (y - from_y) * share)
        before = x, y


def _name_end(cells: list[list[tuple[str, str]]], series: Series, row: int, column: int) -> None:
    """Write the name in the first free place beside the curve's end, if there is one."""
    size = len(series.name)
    beside = max(0, column + 1 - size)
    for y, x in ((row, column + 2), (row - 1, beside), (row + 1, beside), (row - 2, beside)):
        if 0 <= y < len(cells) and x + size <= len(cells[y]):
            around = cells[y][max(0, x - 1) : x + size + 1]
            if all(glyph == " " and not style for glyph, style in around):
                cells[y][x : x + size] = [(letter, series.style) for letter in series.name]
                return
