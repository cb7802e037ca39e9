"""A sparse first layer for MiniGrid: the sum of one learned vector for each thing in view.

It equals a linear layer over one-hot cells, at a small fraction of the cost.
"""

from functools import cached_property

import numpy as np
import torch
from numba import njit
from torch import nn

from rewardlab.engine.tasks.interface import Array
from rewardlab.engine.tasks.minigrid import cells as c
from rewardlab.engine.training.layers import views

CELLS = c.VIEW * c.VIEW
HAND = (c.VIEW // 2 * c.VIEW + c.VIEW - 1) * 3
# The table's rows for one cell: its type (closed and locked doors after the types), then whether
# it has the colour of the key in hand. Colours as such never matter, only matching ones.
SHUT_DOORS = len(c.TYPES) - 1
MATCHES_HAND = len(c.TYPES) + 2
ROWS_PER_CELL = MATCHES_HAND + 1
DIRECTIONS = CELLS * ROWS_PER_CELL
ROWS = DIRECTIONS + 4


class GridEmbedding(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.table = nn.Parameter(torch.randn(ROWS, width) * 0.1)

    @cached_property
    def _views(self) -> tuple[Array, Array]:
        return views(self.table)

    def forward(self, inputs: Array) -> Array:
        embedded: Array = _embed(inputs, self._views[0])[None]
        return embedded

    def learn(self, inputs: Array, slope: Array) -> None:
        _spread(inputs, slope[0], self._views[1])


@njit(cache=True, inline="always")
def _active_rows(view: Array, rows: Array) -> int:
    """Fill `rows` with the table rows that this view uses, and return their number."""
    rows[0] = DIRECTIONS + view[c.IMAGE_SIZE]
    count = 1
    key_colour = view[HAND + 1] if view[HAND] == c.KEY else -1
    for cell in range(CELLS):
        kind, colour, state = view[cell * 3], view[cell * 3 + 1], view[cell * 3 + 2]
        rows[count] = cell * ROWS_PER_CELL + (SHUT_DOORS + state if state else kind)
        count += kind != c.UNSEEN
        if kind == c.DOOR and colour == key_colour:
            rows[count] = cell * ROWS_PER_CELL + MATCHES_HAND
            count += 1
    return count


@njit(cache=True, fastmath=True)
def _embed(features: Array, table: Array) -> Array:
    embedded = np.zeros((len(features), table.shape[1]), np.float32)
    rows = np.empty(2 * CELLS + 1, np.uint32)
    for sample in range(len(features)):
        for k in range(_active_rows(features[sample], rows)):
            row = rows[k]
            for unit in range(table.shape[1]):
                embedded[sample, unit] += table[row, unit]
    return embedded


@njit(cache=True, fastmath=True)
def _spread(features: Array, gradient: Array, table: Array) -> None:
    table[:] = 0
    rows = np.empty(2 * CELLS + 1, np.uint32)
    for sample in range(len(features)):
        for k in range(_active_rows(features[sample], rows)):
            row = rows[k]
            for unit in range(gradient.shape[1]):
                table[row, unit] += gradient[sample, unit]
