"""Tells a test that can never hold from one that the bank's episodes only never met."""

import ast
import math
import operator
from collections.abc import Iterator
from typing import Any

from rewardlab.engine.diagnosis.checks.advice import misuse
from rewardlab.engine.diagnosis.report import Finding
from rewardlab.engine.diagnosis.tracing.player import Player
from rewardlab.engine.diagnosis.tracing.source import Source
from rewardlab.engine.tasks.signals import signals
from rewardlab.engine.text import figure

_ORDERS: dict[type, Any] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


def out_of_bounds(player: Player) -> Iterator[Finding]:
    """A test that asks a number to be where it can't. A guard that raises or clamps is no fault."""
    source, bank = player.source, player.bank
    for test in source.all(ast.Compare):
        name, wanted = _name_of(source, test.left), source.number(test.comparators[0])
        if name not in bank.vocabulary.bounds or wanted is None or not player.ran(test):
            continue
        least, most = bank.vocabulary.bounds[name]
        low, high = -math.inf if least is None else least, math.inf if most is None else most
        order = _ORDERS.get(type(test.ops[0]))
        if order:
            possible = order(low, wanted) or order(high, wanted)
        else:
            possible = not isinstance(test.ops[0], ast.Eq) or low <= wanted <= high
        leaves = (term for term in player.terms.leaves if term.lineno not in player.line_counts)
        guarded = [term for term in leaves if any(test in ast.walk(g) for g in source.guards(term))]
        if not possible and guarded and _keeps_to(player, name, low, high):
            yield misuse(
                [test, guarded[0], *source.definitions(test, depth=1)],
                f"`{ast.unparse(test)}` is never true: "
                f"{name} stays from {figure(low)} to {figure(high)}.",
                "Check which number this is, and the value that it is compared with.",
            )


def could_have_paid(player: Player, term: ast.expr) -> bool:
    """Whether the bank went wherever this term is meant to pay, so that its silence counts."""
    source, bank = player.source, player.bank
    if bank.has_loops:
        return True
    if source.site[term] in player.tracer.evaluated:
        # A difference from a remembered value must move, unless a threshold holds it at zero.
        values = [term, *source.definitions(term)]
        parts = [part for value in values for part in ast.walk(value)]
        differences = [p for p in parts if isinstance(p, ast.BinOp) and isinstance(p.op, ast.Sub)]
        return (
            any(source.reads(each, "state") for each in differences)
            and not any(source.number(each.right) for each in differences)
            and not any(isinstance(part, ast.Compare | ast.FloorDiv) for part in parts)
        )
    if not (bank.of_kind("solution") and (bank.task.has_success or bank.success_ends)):
        return False
    guards = list(source.guards(term))
    if any(source.reads(guard, "state") for guard in guards):  # Any test may have set it.
        guards += (test for test in source.all(ast.Compare) if not _was_true(player, test))
    values = [value for guard in guards for value in (guard, *source.definitions(guard))]
    parts = [part for value in values for part in ast.walk(value)]
    thresholds = [part for part in parts if _is_threshold(source, part)]
    # On a task that never ends early, what waits for `terminated` waits in vain.
    never_ends = bank.task.family == "reaching" and any(
        source.site[part] in {site for site, _ in player.tracer.outcomes}
        and not _was_true(player, part)
        for part in parts
        if source.is_parameter(part, "terminated")
    )
    is_open = bank.task.family == "Gymnasium" and any(
        bank.mentions(text) and text != "is_success"
        for guard in source.guards(term)
        for text in source.strings_in(guard) - bank.steady_fields
    )
    return never_ends or not (thresholds or is_open)


def _was_true(player: Player, test: ast.AST) -> bool:
    return (player.source.site[test], True) in player.tracer.outcomes


def _is_threshold(source: Source, node: ast.AST) -> bool:
    """It compares a measure with a level, as opposed to comparing it with its own past."""
    if not isinstance(node, ast.Compare):
        return False
    sides = [node.left, *node.comparators]
    if type(node.ops[0]) not in _ORDERS:
        return any(source.number(side) not in (None, True, False) for side in sides)
    numbers = (source.number(part) for side in sides for part in ast.walk(side))
    return not source.reads(node, "state") or any(numbers)


def _keeps_to(player: Player, name: str, low: float, high: float) -> bool:
    """Spaces are sometimes declared too narrow."""
    if not name.startswith("obs"):
        return True
    seen = (signals(obs, {}).get(name, low) for obs in player.bank.observations[::7])
    return all(low <= value <= high for value in seen)


def _name_of(source: Source, node: ast.expr, depth: int = 4) -> str:
    """What `signals` calls the number that this stands for, or ""."""
    stores = source.bindings(node) if isinstance(node, ast.Name) else []
    match node:
        case ast.Name() if not stores:
            return next(
                (meant for meant in source.parameter if source.is_parameter(node, meant)), ""
            )
        case ast.Name() if depth and len(stores) == 1:
            if value := source.value_of(stores[0]):
                return _name_of(source, value, depth - 1)
            group = source.parents[stores[0]]
            if isinstance(group, ast.Tuple) and (value := source.value_of(group)):
                return f"{_name_of(source, value, depth - 1)}[{group.elts.index(stores[0])}]"
        case ast.Call(func=ast.Name(id="float" | "int"), args=[inner]):
            return _name_of(source, inner, depth)
        case (
            ast.Subscript(value=owner, slice=ast.Constant(value=key))
            | ast.Call(func=ast.Attribute(owner, "get"), args=[ast.Constant(value=key), *_])
        ):
            return f"{_name_of(source, owner, depth)}[{key!r}]".replace("'", '"')
    return ""
