"""Stores a list of values as plain arrays, and gives them back with their types. No pickle.

Values of one shape become a column, so that thousands of observations load at once.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from rewardlab.engine.tasks.spaces import Array

Layout = list[Any]
"""JSON: a tag, then what that sort of column needs."""

_SEQUENCES = {kind.__name__: kind for kind in (tuple, list, set, frozenset, bytes)}


class Unstorable(Exception):
    """Only the environment's own code could make this value again."""


def pack(values: Sequence[Any], arrays: dict[str, Array]) -> Layout:
    """Adds to `arrays` those that the layout names."""
    groups = defaultdict(list)
    for index, value in enumerate(values):
        groups[_shape_of(value)].append(index)
    if len(groups) != 1:
        parts = [[at, pack([values[index] for index in at], arrays)] for at in groups.values()]
        return ["mixed", len(values), parts]
    first = values[0]
    kind = type(first)
    if kind in (int, bool, str, type(None)):
        return ["plain", list(values)]
    if kind is dict:
        columns = [pack([value[key] for value in values], arrays) for key in first]
        return ["dict", len(values), pack(list(first), arrays), columns]
    if kind in _SEQUENCES.values():
        items = pack([item for value in values for item in value], arrays)
        return [kind.__name__, list(map(len, values)), items]
    is_numpy = kind is np.ndarray or isinstance(first, np.generic)
    if kind is not float and (not is_numpy or first.dtype.hasobject):
        raise Unstorable(kind.__name__)
    arrays[name := f"column{len(arrays)}"] = np.array(values)
    return ["float" if kind is float else "array" if kind is np.ndarray else "scalar", name]


def unpack(layout: Layout, arrays: dict[str, Array]) -> list[Any]:
    match layout:
        case ["plain", values]:
            return list(values)
        case ["float", name]:
            return list(arrays[name].tolist())
        case ["scalar", name]:
            return list(arrays[name])
        case ["array", name]:
            return [arrays[name][index, ...] for index in range(len(arrays[name]))]
        case ["dict", count, keys, columns]:
            names = unpack(keys, arrays)
            rows = zip(*(unpack(column, arrays) for column in columns), strict=True)
            return [dict(zip(names, row, strict=True)) for row in (rows if names else [()] * count)]
        case ["mixed", count, parts]:
            mixed: list[Any] = [None] * count
            for places, part in parts:
                for index, value in zip(places, unpack(part, arrays), strict=True):
                    mixed[index] = value
            return mixed
    tag, lengths, inner = layout
    items, ends = unpack(inner, arrays), np.cumsum(lengths).tolist()
    return [_SEQUENCES[tag](items[end - n : end]) for end, n in zip(ends, lengths, strict=True)]


def _shape_of(value: Any) -> object:
    kind = type(value)
    if kind is dict:
        return kind, tuple(value)
    if kind is np.ndarray:
        return kind, value.shape, value.dtype
    return kind
