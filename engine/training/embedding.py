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
        """`inputs` are from `active_rows`."""
        embedded: Array = _embed(inputs, self._views[0])[None]
        return embedded

    def learn(self, inputs: Array, slope: Array) -> None:
        _spread(inputs, slope[0], self._views[1])


@njit(cache=True)
def active_rows(features: Array) -> Array:
    """For each view: how many of the table's rows it uses, then those rows."""
    active = np.empty((len(features), 2 * CELLS + 2), np.uint16)
    one = np.uint64(1)  # Unsigned, so that indexing needn't look for negative numbers.
    for sample in range(len(features)):
        view, rows, end = features[sample], active[sample], np.uint64(2)
        rows[1] = DIRECTIONS + view[c.IMAGE_SIZE]
        key_colour = view[HAND + 1] if view[HAND] == c.KEY else -1
        for cell in range(CELLS):
            kind = view[cell * 3]
            if kind != c.DOOR:
                rows[end] = cell * ROWS_PER_CELL + kind
                end += np.uint64(kind != c.UNSEEN)
                continue
            colour, state = view[cell * 3 + 1], view[cell * 3 + 2]
            rows[end] = cell * ROWS_PER_CELL + (SHUT_DOORS + state if state else kind)
            rows[end + one] = cell * ROWS_PER_CELL + MATCHES_HAND
            end += one + np.uint64(colour == key_colour)
        rows[0] = end - one
    return active


@njit(cache=True, fastmath=True)
def _embed(active: Array, table: Array) -> Array:
    embedded = np.zeros((len(active), table.shape[1]), np.float32)
    for sample in range(len(active)):
        for k in range(active[sample, 0]):
            row = active[sample, k + 1]
            for unit in range(table.shape[1]):
                embedded[sample, unit] += table[row, unit]
    return embedded


@njit(cache=True, fastmath=True)
def _spread(active: Array, gradient: Array, table: Array) -> None:
    table[:] = 0
    for sample in range(len(active)):
        for k in range(active[sample, 0]):
            row = active[sample, k + 1]
            for unit in range(gradient.shape[1]):
                table[row, unit] += gradient[sample, unit]
