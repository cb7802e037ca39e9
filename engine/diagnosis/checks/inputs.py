"""Reads of `info` and `obs` that look for what isn't there."""

import ast
from collections import defaultdict
from collections.abc import Iterator

from rewardlab.engine.diagnosis.checks.advice import is_surely_meant, misuse, nearest
from rewardlab.engine.diagnosis.report import Finding
from rewardlab.engine.diagnosis.tracing.player import Player
from rewardlab.engine.diagnosis.tracing.source import Source, span_of


def missing_keys(player: Player) -> Iterator[Finding]:
    source, fields = player.source, player.bank.fields
    for key, line in player.tracer.missing_keys.items():
        if key in fields or player.bank.mentions(key):  # Only some steps have it.
            continue
        places = source.literals.get(key, [])
        literal = min(places, key=lambda place: abs(place.lineno - line), default=None)
        real = nearest(key, fields)
        sure = real is not None and is_surely_meant(key, real)
        hint = f"Did you mean {real!r}? " if sure else f"The nearest is {real!r}. " if real else ""
        yield misuse(
            [line, literal],
            f"`info` has no {key!r} on this task.",
            f"{hint}It has: {', '.join(fields)}.",
            fault=not (literal and _has_fallback(player, literal)),
            span=span_of(literal) if literal else None,
            replacement=repr(real) if sure else None,
        )
    for name, line in player.tracer.attributes.items():
        places = source.literals.get(name, [])
        yield misuse(
            [line, *places[:1]],
            f"`info` is a dict, so it has no attribute {name!r}.",
            f"Use info[{name!r}].",
        )


def _has_fallback(player: Player, key: ast.Constant) -> bool:
    """As in `info.get("event_text", info.get("event"))`."""
    source = player.source
    match source.parents[key], source.parents[source.parents[key]]:
        case ast.Compare(ops=[ast.In()]), ast.If() as branch:
            # Asking first is harmless, unless a payment is inside.
            return not any(part in player.terms.used_by for part in ast.walk(branch))
    choices: list[ast.AST] = []
    if isinstance(source.parents[key], ast.Tuple | ast.List):  # Names to try in turn.
        choices.append(source.parents[key])
    for outer in source.ancestors(key):
        match outer:
            case ast.BoolOp(op=ast.Or()) | ast.Call(func=ast.Attribute(attr="get")) | ast.IfExp():
                choices.append(outer)
    return any(source.strings_in(each) & set(player.bank.fields) for each in choices)


def wrong_cells(player: Player) -> Iterator[Finding]:
    """A reward that singles out cells of `obs`, but none at or beside the agent or its front."""
    by_reward: dict[Source, dict[int, set[tuple[int, int]]]] = defaultdict(dict)
    for site, cells in player.tracer.cells.items():
        by_reward[player.source.reward_at(player.node(site))][site] = cells
    for read in by_reward.values():
        yield from _wrong_cells(player, read)


def _wrong_cells(player: Player, read: dict[int, set[tuple[int, int]]]) -> Iterator[Finding]:
    landmarks = player.bank.vocabulary.landmarks
    for cells in read.values():
        if any(abs(i - a) + abs(j - b) <= 1 for i, j in cells for a, b, _ in landmarks):
            return
    meant = " and ".join(f"{what} is obs[{i}, {j}]" for i, j, what in landmarks)
    for site, cells in read.items():
        node = player.node(site)
        if len(cells) == 1 and isinstance(node, ast.Subscript):
            yield misuse(
                [node, *player.source.definitions(node.slice, depth=1)],
                f"obs{list(min(cells))} is neither the agent's cell nor next to it.",
                f"`obs` is indexed by column, then row: {meant}.",
            )


def columns_taken_for_channels(player: Player) -> Iterator[Finding]:
    """`obs[0]` as a whole, as if the channels came first."""
    source, channels = player.source, player.bank.vocabulary.channels
    for node in source.all(ast.Subscript):
        first, *_ = _indices(source, node, depth=0) or [None]
        whole = not isinstance(source.parents[node], ast.Subscript)
        slices_only = not isinstance(node.slice, ast.Tuple) or all(
            isinstance(index, ast.Slice) for index in node.slice.elts[1:]
        )
        direct = isinstance(node.value, ast.Name) and player.ran(node)
        if direct and whole and slices_only and first in range(len(channels)):
            yield misuse(
                [node],
                f"`{ast.unparse(node)}` is a column at the edge of the view, not a channel.",
                f"The {channels[first or 0][0]} channel is obs[:, :, {first}].",
            )


def wrong_channels(player: Player) -> Iterator[Finding]:
    source, channels = player.source, player.bank.vocabulary.channels
    for test in source.all(ast.Compare):
        wanted, read = source.number(test.comparators[0]), _channel_read(source, test.left)
        if read and wanted and isinstance(test.ops[0], ast.Eq | ast.NotEq):
            index, place = read
            if index < len(channels) and wanted > channels[index][1]:
                name, largest = channels[index]
                listed = ", ".join(f"{n} the {each}" for n, (each, _) in enumerate(channels))
                yield misuse(
                    [test, place, *source.definitions(test.comparators[0], depth=1)],
                    f"This looks for {wanted:g} in the {name} channel, which stops at {largest}.",
                    f"The last index of `obs` is {listed}.",
                )


def _channel_read(source: Source, node: ast.expr) -> tuple[int, ast.expr] | None:
    indices = _indices(source, node, depth=4)
    index = indices[2] if indices and len(indices) == 3 else None
    return (index, (source.definitions(node, depth=1) or [node])[0]) if index is not None else None


def _indices(source: Source, node: ast.expr, depth: int) -> list[int | None] | None:
    """The indices that take `obs` to this expression, each None where it isn't a fixed number."""
    match node:
        case ast.Name() if source.is_parameter(node, "obs"):
            return []
        case ast.Name() if depth and len(stores := source.bindings(node)) == 1:
            group = source.parents[stores[0]]
            if value := source.value_of(stores[0]):
                return _indices(source, value, depth - 1)
            if isinstance(group, ast.Tuple) and (value := source.value_of(group)):
                outer = _indices(source, value, depth - 1)
                return outer and [*outer, group.elts.index(stores[0])]
        case ast.Subscript(value=array, slice=index):
            outer = _indices(source, array, depth)
            items = index.elts if isinstance(index, ast.Tuple) else [index]
            numbers = [source.number(item) for item in items]
            inner = [number if isinstance(number, int) else None for number in numbers]
            if outer is not None and None not in outer:
                return [*outer, *[None] * (ast.unparse(items[0]) == "..."), *inner]
        case ast.Call(func=ast.Name(id="int"), args=[inner_value]):
            return _indices(source, inner_value, depth)
        case ast.GeneratorExp(elt=ast.Call(func=ast.Name(id="int")), generators=[over]):
            return _indices(source, over.iter, depth)
    return None
