"""Reads of `info` and `obs` that look for what isn't there."""

import ast
from collections.abc import Iterator

from rewardlab.engine.diagnosis.advice import is_surely_meant, misuse, nearest
from rewardlab.engine.diagnosis.player import Player
from rewardlab.engine.diagnosis.report import Finding
from rewardlab.engine.diagnosis.source import Source, span_of


def missing_keys(player: Player) -> Iterator[Finding]:
    source, fields = player.source, list(player.bank.task.info)
    for key, line in player.tracer.missing_keys.items():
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
    choices: list[ast.AST] = []
    if isinstance(source.parents[key], ast.Tuple | ast.List):  # Names to try in turn.
        choices.append(source.parents[key])
    for outer in source.ancestors(key):
        match outer:
            case ast.BoolOp(op=ast.Or()) | ast.Call(func=ast.Attribute(attr="get")) | ast.IfExp():
                choices.append(outer)
    return any(source.strings_in(each) & set(player.bank.task.info) for each in choices)


def wrong_cells(player: Player) -> Iterator[Finding]:
    """A reward that singles out cells of `obs`, but none at or beside the agent or its front."""
    landmarks, read = player.bank.vocabulary.landmarks, player.tracer.cells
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
    if isinstance(node, ast.Name) and len(values := source.definitions(node, depth=1)) == 1:
        node = values[0]
    match node:
        case ast.Subscript(value=ast.Name(id=name), slice=ast.Tuple(elts=[*before, last])):
            is_last_axis = len(before) == 2 or ast.unparse(before[0]) == "..."
            index = source.number(last)
            if name == source.parameter["obs"] and is_last_axis and isinstance(index, int):
                return index, node
    return None
