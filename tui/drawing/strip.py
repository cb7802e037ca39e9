"""Small charts of one number over an episode's steps, made to be stacked."""

from collections.abc import Sequence
from functools import lru_cache
from statistics import median

from rewardlab.tui.channels import Channel
from rewardlab.tui.drawing.chart import BRAILLE, DOT_BITS

BLOCKS = "▁▂▃▄▅▆▇"


@lru_cache(maxsize=256)
def strip(channel: Channel, steps: range, width: int, height: int) -> tuple[str, ...]:
    """One row is drawn in blocks, which have more levels than a row of dots.

    A column that holds many steps shows their extremes, since a mean would hide a lone bonus.
    """
    if height == 1:
        return (_blocks(_extremes(channel, steps, width)),)
    return _dots(_extremes(channel, steps, width * 2), height)


def sparkline(
    points: Sequence[tuple[float, float]], width: int, x_end: float, limits: tuple[float, float]
) -> str:
    """A training curve in one row. It is as long as the run has come."""
    low, high = limits
    blocks = ""
    for x, y in points:
        share = min(max((y - low) / (high - low), 0.0), 1.0) if low < high else 0.0
        reach = min(max(round(x / x_end * width), 1), width)
        blocks = blocks[: reach - 1].ljust(reach, BLOCKS[round(share * (len(BLOCKS) - 1))])
    return blocks


def column_of(step: int, steps: range, width: int) -> int:
    """The middle of the columns that show the step with this index."""
    return min(width - 1, (2 * (step - steps.start) + 1) * width // (2 * len(steps)))


def _extremes(channel: Channel, steps: range, columns: int) -> list[tuple[float, float] | None]:
    """Each column's least and greatest value, as shares of the channel's range."""
    low, high = channel.limits
    span = high / 2 - low / 2  # Halved, as the whole may be more than a float holds.

    def share(value: float) -> float:
        return (value / 2 - low / 2) / span if span else 0.0

    extremes: list[tuple[float, float] | None] = []
    for column in range(columns):
        start, stop = (steps.start + at * len(steps) // columns for at in (column, column + 1))
        known = [v for v in channel.values[start : max(stop, start + 1)] if v is not None]
        extremes.append((share(min(known)), share(max(known))) if known else None)
    return extremes


def _blocks(extremes: Sequence[tuple[float, float] | None]) -> str:
    """The middle of each column, or its extreme where that is out of the ordinary."""
    usual_spread = median([pair[1] - pair[0] for pair in extremes if pair] or [0.0])
    usual = median([sum(pair) / 2 for pair in extremes if pair] or [0.0])

    def block(pair: tuple[float, float]) -> str:
        share = sum(pair) / 2
        if pair[1] - pair[0] > 2 * usual_spread:
            share = max(pair, key=lambda extreme: abs(extreme - usual))
        return BLOCKS[round(share * (len(BLOCKS) - 1))]

    return "".join(block(pair) if pair else " " for pair in extremes)


def _dots(extremes: Sequence[tuple[float, float] | None], height: int) -> tuple[str, ...]:
    masks = [[0] * (len(extremes) // 2) for _ in range(height)]
    # The top row of dots stays empty, to part the chart from the one above.
    lowest, before = height * 4 - 1, None
    for x, pair in enumerate(extremes):
        if not pair:
            before = None
            continue
        bottom, top = (lowest - round(share * (lowest - 1)) for share in pair)
        reach = (min(top, before[1] + 1), max(bottom, before[0] - 1)) if before else (top, bottom)
        for y in range(reach[0], reach[1] + 1):
            masks[y // 4][x // 2] |= DOT_BITS[y % 4][x % 2]
        before = top, bottom
    return tuple("".join(chr(BRAILLE + mask) if mask else " " for mask in row) for row in masks)
