"""The numbers in a step, each under the expression with which a reward would read it."""

import json
import math
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np

MOST_OF_EACH = 32
_CLOCKS = ("step_count", "max_steps")


def signals(obs: Any, info: dict[str, Any]) -> dict[str, float]:
    """Those of `info`, then those of `obs`."""
    fields = {key: value for key, value in info.items() if key not in _CLOCKS}
    return numbers_in(fields, "info") | numbers_in(obs, "obs")


def numbers_in(value: Any, name: str) -> dict[str, float]:
    return dict(islice(_numbers(value, name), MOST_OF_EACH))


def _numbers(value: Any, name: str) -> Iterator[tuple[str, float]]:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, int | float):
        if math.isfinite(value):
            yield name, float(value)
    elif isinstance(value, dict):
        for key, item in value.items():
            if isinstance(key, str | int):
                yield from _numbers(item, f"{name}[{json.dumps(key, ensure_ascii=False)}]")
    elif isinstance(value, list | tuple):
        for index, item in enumerate(value):
            yield from _numbers(item, f"{name}[{index}]")
