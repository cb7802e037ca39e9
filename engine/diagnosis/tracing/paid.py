"""A number that remembers which terms of the source it was added up from."""

from typing import Any, ClassVar

import numpy as np

NUMBERS = (float, int, np.floating, np.integer, np.bool_)
Parts = dict[int, float]
TASK = -1
"""The part that is the task's own reward. Other keys number the terms."""


class Paid(float):
    """Its parts may add up to less than it does. The next term around it claims the rest."""

    __slots__ = ("_call", "_parts")
    _call: int
    _parts: Parts
    calls: ClassVar[list[int]] = [0]
    """How many calls have been traced. A list, as changing a class attribute slows the class."""

    @property
    def parts(self) -> Parts:
        """An amount kept from an earlier step is paid by whichever term uses it now."""
        return self._parts if self._call == self.calls[0] else {}

    def __add__(self, other: Any) -> Any:
        if not isinstance(other, NUMBERS):
            return float(self) + other
        parts = self.parts
        if type(other) is Paid:
            parts = parts.copy()
            for term, amount in other.parts.items():
                parts[term] = parts.get(term, 0.0) + amount
        return paid(float(self) + float(other), parts)

    def __mul__(self, other: Any) -> Any:
        if not isinstance(other, NUMBERS):
            return float(self) * other
        return self._scaled(float(self) * float(other), float(other))

    def __truediv__(self, other: Any) -> Any:
        if not isinstance(other, NUMBERS) or not other:
            return float(self) / other
        return self._scaled(float(self) / float(other), 1 / float(other))

    def __neg__(self) -> "Paid":
        return self._scaled(-float(self), -1)

    def __sub__(self, other: Any) -> Any:
        plain = type(other) is not Paid and isinstance(other, NUMBERS)
        return self + (-float(other) if plain else -1 * other)

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    __radd__, __rmul__ = __add__, __mul__

    def __getattr__(self, name: str) -> Any:
        """It may stand in for a numpy scalar, which has `item`, `clip` and the like."""
        if name.startswith("_"):
            raise AttributeError(name)
        method = getattr(np.float64(self), name)
        if not callable(method):
            return method

        def call(*arguments: Any, **options: Any) -> Any:
            result = method(*arguments, **options)
            return self.became(float(result)) if isinstance(result, float | np.floating) else result

        return call

    def became(self, value: float) -> "Paid":
        """After clipping, rounding or the like, each part keeps its share."""
        return self._scaled(value, value / float(self) if self else 1)

    def _scaled(self, value: float, factor: float) -> "Paid":
        return paid(value, {term: amount * factor for term, amount in self.parts.items()})


def paid(value: float, parts: Parts) -> Paid:
    number = Paid(value)
    number._call, number._parts = Paid.calls[0], parts
    return number


class Listed(float):
    """An amount that is written in a table, and remembers where."""

    __slots__ = ("site",)
    site: int
