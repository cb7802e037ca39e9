"""Tests that always come out the same, because they mistake a value's type."""

import ast
from collections.abc import Iterator
from numbers import Number
from typing import Any

import numpy as np

from rewardlab.engine.diagnosis.checks.advice import misuse
from rewardlab.engine.diagnosis.report import Finding
from rewardlab.engine.diagnosis.tracing.player import Player

_SORTS: dict[str, Any] = {
    "a number": Number | np.bool_,
    "a string": str,
    "a tuple": tuple,
    "a list": list,
}


def impossible_comparisons(player: Player) -> Iterator[Finding]:
    source = player.source
    for site, samples in player.tracer.operands.items():
        node = player.node(site)
        if not isinstance(node, ast.Compare) or player.tracer.varies(site):
            continue
        pairs = list(samples.values())
        if isinstance(node.ops[0], ast.In | ast.NotIn):
            groups = [
                (left, right) for left, right in pairs if isinstance(right, tuple | list | set)
            ]
            pairs = [(left, item) for left, group in groups for item in group]
        sorts = [(_sort(left), _sort(right)) for left, right in pairs]
        mismatched = sorts and all(one and other and one != other for one, other in sorts)
        if mismatched and any(source.reads(node, name) for name in ("info", "action", "obs")):
            (one, other), (left, right) = sorts[0], pairs[0]
            yield misuse(
                [node, *source.definitions(node.comparators[0], depth=1)],
                f"This compares {one} with {other}, as in {left!r} and {right!r}.",
                "They are never equal. Compare it with a value of its own type.",
            )


def _sort(value: Any) -> str | None:
    return next((name for name, types in _SORTS.items() if isinstance(value, types)), None)


def texts_taken_for_flags(player: Player) -> Iterator[Finding]:
    """`carrying` is "nothing" for empty hands, which is neither false nor None."""
    source, tracer = player.source, player.tracer
    tested = dict(tracer.tested_texts)
    for site, samples in tracer.operands.items():
        if all(type(text) is str and _is_blank(other) for text, other in samples.values()):
            tested[site] = {text for text, _ in samples.values()}
    for site, texts in tested.items():
        node = player.node(site)
        statement = source.enclosing(node, ast.stmt)
        for field, values in player.bank.vocabulary.texts.items():
            never_blank = "" not in values and values[0] in texts and texts <= set(values)
            if never_blank and statement and not _is_defensive(player, statement, texts):
                yield misuse(
                    [node],
                    f"This test always comes out the same: `{field}` is {values[0]!r} when there "
                    "is none, never empty or None.",
                    f"Compare it with {values[0]!r}.",
                )


def _is_blank(value: Any) -> bool:
    return value is None or (type(value) is str and not value)


def _is_defensive(player: Player, statement: ast.stmt, texts: set[str]) -> bool:
    """It only supplies a default, or stands in front of a real test of the same value."""
    source, tracer = player.source, player.tracer
    if texts & source.strings_in(statement):
        return True
    for part in ast.walk(statement):
        samples = tracer.operands.get(source.site[part], {}).values()
        met = {side for pair in samples for side in pair if type(side) is str}
        if len(met & texts) > 1 and (
            isinstance(part, ast.Call) or tracer.varies(source.site[part])
        ):
            return True
    # Such as `carrying.split()[-1] if carrying else ""`, which is a text again.
    return any(
        isinstance(part, ast.IfExp) and source.strings_in(part.orelse)
        for part in ast.walk(statement)
    )
