"""Receives what an instrumented reward reports, and keeps what the checks need of it."""

import ast
import operator
import sys
import traceback
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

from rewardlab.engine.diagnosis.tracing.instrument import OPERATORS, PREFIX
from rewardlab.engine.diagnosis.tracing.paid import NUMBERS, Listed, Paid, paid
from rewardlab.engine.diagnosis.tracing.source import Source
from rewardlab.engine.reward.program import FILENAME

_NUMPY_FALSE, _NUMPY_TRUE = np.False_, np.True_
_MOST_SAMPLES = 500
_MOST_NESTED_STATES = 8


@dataclass
class Caught:
    line: int
    error: str
    times: int = 0
    after_first_step: bool = False


@dataclass(slots=True)
class _Comparison:
    apply: Callable[[Any, Any], Any]
    met: list[tuple[type | None, type | None]]
    """The operands' types when it was last false, and last true. Never text, which is all kept."""


_UNMET = (None, None)


class Tracer:
    """A site is a node's place in `source.nodes`."""

    def __init__(self, source: Source) -> None:
        self._nodes: list[Any] = source.nodes
        self._comparisons: dict[int, _Comparison] = {
            site: _Comparison(OPERATORS.get(type(node.ops[0]), operator.eq), [_UNMET, _UNMET])
            for site, node in enumerate(source.nodes)
            if isinstance(node, ast.Compare)
        }
        self.step = 0
        self.lines: list[int] = []
        """Those that ran in this call."""
        self.evaluated: set[int] = set()
        self.paying: set[int] = set()
        """Terms that were ever other than zero."""
        self.listed_paid_by: dict[int, int] = {}
        """Amounts from tables that were paid, each with the term that paid it."""
        self.not_finite: int | None = None
        self.outcomes: set[tuple[int, bool]] = set()
        self.operands: dict[int, dict[Any, tuple[Any, Any]]] = defaultdict(dict)
        """Samples of what each comparison or lookup was given."""
        self.tested_texts: dict[int, set[str]] = defaultdict(set)
        self.cells: dict[int, set[tuple[int, int]]] = defaultdict(set)
        self.missing_keys: dict[str, int] = {}
        self.attributes: dict[str, int] = {}
        """Keys of `info` that were looked for as attributes, and on which line."""
        self.state_keys: dict[tuple[str, ...], set[Any]] = {r.path: set() for r in source.rewards}
        """What each reward has kept, by its path."""
        self.handlers: dict[int, Caught] = {}

    def hooks(self) -> dict[str, Any]:
        tests = (self.test, self.compare, self.tested_compare)
        others = (self.term, self.carry, self.method, self.cell, self.listed, self.caught)
        named = {method.__name__: method for method in (*tests, *others)}
        return {PREFIX + name: hook for name, hook in (named | {"ran": self.lines.append}).items()}

    def kept(self, state: dict[Any, Any]) -> None:
        for path, keys in self.state_keys.items():
            own = reduce(operator.getitem, path, state)
            if isinstance(own, dict):
                keys.update(own)
                if len(own) <= _MOST_NESTED_STATES:  # A helper's `state` may be a part of this one.
                    for part in own.values():
                        if type(part) is dict:
                            keys.update(part)

    def varies(self, site: int) -> bool:
        return (site, True) in self.outcomes and (site, False) in self.outcomes

    def term(self, site: int, value: Any) -> Any:
        self.evaluated.add(site)
        kind = type(value)
        if kind is float and not value:
            return value
        if kind is Listed:
            self.listed_paid_by[value.site] = site
        if kind is Paid:
            rest = float(value) - sum(value.parts.values())
            if abs(rest) < 1e-12:
                if value:
                    self.paying.add(site)
                return value
            parts = value.parts
        elif not isinstance(value, NUMBERS):
            self.paying.add(site)  # What it comes to can't be told, so it isn't called dead.
            return value
        elif not value:  # A numpy zero would swallow the parts of what is added to it.
            return paid(0.0, {}) if isinstance(value, np.floating) else value
        else:
            rest, parts = float(value), {}
        self.paying.add(site)
        if rest - rest != 0 and self.not_finite is None:
            self.not_finite = site
        return paid(float(value), {**parts, site: parts.get(site, 0.0) + rest})

    def listed(self, site: int, value: Any) -> Any:
        if type(value) is not float:
            return value
        amount = Listed(value)
        amount.site = site
        return amount

    def carry(self, site: int, function: Any, *arguments: Any) -> Any:
        """Call a function, and keep the parts of a sum that passes through it."""
        result = function(*arguments)
        if type(result) is Paid or not isinstance(result, float | np.floating) or not result:
            return result
        if getattr(getattr(function, "__code__", None), "co_filename", None) == FILENAME:
            return result
        given = next((argument for argument in arguments if type(argument) is Paid), None)
        return result if given is None else given.became(float(result))

    def test(self, site: int, value: Any) -> bool:
        if type(value) is str:
            self.tested_texts[site].add(value)
        truth = bool(value)
        self.outcomes.add((site, truth))
        return truth

    def compare(self, site: int, left: Any, right: Any) -> Any:
        return self._compared(site, left, right, self._comparisons[site].apply(left, right))

    def tested_compare(self, site: int, left: Any, right: Any) -> bool:
        """`test` of `compare`. A loop over the view makes hundreds a step, and few are news."""
        comparison = self._comparisons[site]
        result = comparison.apply(left, right)
        if result is False or result is _NUMPY_FALSE:
            met = comparison.met[0]
            if type(left) is met[0] and type(right) is met[1]:
                return False
        elif result is True or result is _NUMPY_TRUE:
            met = comparison.met[1]
            if type(left) is met[0] and type(right) is met[1]:
                return True
        return self.test(site, self._compared(site, left, right, result))

    def _compared(self, site: int, left: Any, right: Any, result: Any) -> Any:
        if type(result) is bool or type(result) is np.bool_:
            truth = bool(result)
            self.outcomes.add((site, truth))
            self._sample(site, left, right)
            if type(left) is not str and type(right) is not str:
                self._comparisons[site].met[truth] = type(left), type(right)
        return result

    def method(self, site: int, owner: Any, *arguments: Any) -> Any:
        if type(owner) is str or (type(owner) is dict and type(arguments[0]) is str):
            self._sample(site, arguments[0], owner)
        return getattr(owner, self._nodes[site].func.attr)(*arguments)

    def cell(self, site: int, array: Any, index: tuple[Any, ...]) -> Any:
        if type(array) is np.ndarray and array.ndim > 1 and type(index[0]) is type(index[1]) is int:
            shape = array.shape
            if (size := shape[0]) == shape[1] and array.base is not None:
                self.cells[site].add((index[0] % size, index[1] % size))
        elif not isinstance(self._nodes[site].slice, ast.Tuple):
            return array[index[0]][index[1]]
        return array[index]

    def caught(self, site: int) -> None:
        error = sys.exception()
        assert error
        if site not in self.handlers:
            frames = traceback.walk_tb(error.__traceback__)
            lines = [line for frame, line in frames if frame.f_code.co_filename == FILENAME]
            self.handlers[site] = Caught(lines[-1], f"{type(error).__name__}: {error}"[:200])
        self.handlers[site].times += 1
        self.handlers[site].after_first_step |= self.step > 1

    def missed(self, key: Any) -> None:
        frame: Any = sys._getframe()
        while frame and frame.f_code.co_filename != FILENAME:
            frame = frame.f_back
        if frame:
            self.missing_keys.setdefault(str(key), frame.f_lineno)

    def _sample(self, site: int, left: Any, right: Any) -> None:
        # Every distinct text is kept, and one example of any other type.
        key = (
            left if type(left) is str else type(left),
            right if type(right) is str else type(right),
        )
        samples = self.operands[site]
        if key not in samples and len(samples) < _MOST_SAMPLES:
            samples[key] = (left, right.copy() if type(right) is dict else right)


class WatchedInfo(dict[Any, Any]):
    """An `info` that tells its tracer of every key that is looked for and isn't there."""

    __slots__ = ("tracer",)
    tracer: Tracer

    def __missing__(self, key: Any) -> Any:
        self.tracer.missed(key)
        raise KeyError(key)

    def __contains__(self, key: Any) -> bool:
        if not (found := super().__contains__(key)):
            self.tracer.missed(key)
        return found

    def get(self, key: Any, default: Any = None) -> Any:
        if (value := super().get(key, self)) is self:
            self.tracer.missed(key)
            return default
        return value

    def setdefault(self, key: Any, default: Any = None) -> Any:
        return super().setdefault(key, self.get(key, default))

    def __getattr__(self, name: str) -> Any:
        if name in self.keys():
            self.tracer.attributes[name] = sys._getframe(1).f_lineno
        raise AttributeError(f"'dict' object has no attribute {name!r}")
