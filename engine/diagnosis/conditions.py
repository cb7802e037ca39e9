"""Tests in a reward that can't come out as their author meant: wrong strings, types and keys."""

import ast
import difflib
from collections.abc import Callable, Iterable, Iterator
from numbers import Number
from typing import Any

import numpy as np

from rewardlab.engine.diagnosis.instrument import is_tested
from rewardlab.engine.diagnosis.player import Player
from rewardlab.engine.diagnosis.report import Finding
from rewardlab.engine.diagnosis.source import Located, lines_of, span_of

Match = Callable[[str, str], bool]
"""Whether a string from the source fits a text from `info`."""


def misuse(
    nodes: Iterable[Located | None], message: str, fix: str = "", *, fault: bool = True, **more: Any
) -> Finding:
    severity: Any = "fault" if fault else "note"
    return Finding(
        kind="api_misuse",
        severity=severity,
        lines=lines_of(nodes),
        message=message,
        fix=fix,
        **more,
    )


def nearest(wrong: str, options: Iterable[str]) -> str | None:
    def likeness(option: str) -> float:
        shared = set(wrong.lower().replace("_", " ").split()) & set(
            "".join(letter if letter.isalpha() else " " for letter in option).split()
        )
        return len(shared) + difflib.SequenceMatcher(None, wrong.lower(), option).ratio()

    best = max(sorted(filter(None, options)), key=likeness, default=None)
    return best if best and likeness(best) > 0.55 else None


def missing_keys(player: Player) -> Iterator[Finding]:
    source, fields = player.source, list(player.bank.task.info)
    first_reads = {key: line for key, line in reversed(player.tracer.missing_keys)}
    for key, line in reversed(first_reads.items()):
        places = source.literals.get(key, [])
        literal = min(places, key=lambda place: abs(place.lineno - line), default=None)
        real = nearest(str(key), fields)
        finding = misuse(
            [literal],
            f"`info` has no {key!r} on this task.",
            (f"Did you mean {real!r}? " if real else "") + f"It has: {', '.join(fields)}.",
            fault=not (literal and _has_fallback(player, literal)),
            span=span_of(literal) if literal else None,
            replacement=repr(real)
            if real and difflib.get_close_matches(str(key), [real])
            else None,
        )
        yield finding.model_copy(update={"lines": tuple(dict.fromkeys([line, *finding.lines]))})


def _has_fallback(player: Player, key: ast.Constant) -> bool:
    """As in `info.get("event_text", info.get("event"))`."""
    for outer in player.source.ancestors(key):
        either = isinstance(outer, ast.BoolOp) and isinstance(outer.op, ast.Or)
        if either or (isinstance(outer, ast.Call) and getattr(outer.func, "attr", "") == "get"):
            values = (getattr(part, "value", None) for part in ast.walk(outer))
            if any(type(value) is str and value in player.bank.task.info for value in values):
                return True
    return False


def unmatched_strings(player: Player) -> Iterator[Finding]:
    vocabulary = player.bank.vocabulary.texts
    here = {field: {moment.info[field] for moment in player.bank.moments} for field in vocabulary}
    for site, samples in player.tracer.operands.items():
        node = player.node(site)
        needles, texts, fits = _read_comparison(player, node, list(samples.values()))
        field = next((name for name in here if texts and _come_from(texts, here[name])), None)
        if not field:
            continue
        # Where the texts are the field's own, all of this task's are tried, met or not.
        whole = texts <= here[field]
        unmatched = [
            n for n in needles if not any(fits(n, t) for t in (here[field] if whole else texts))
        ]
        for needle in unmatched:
            literal = player.source.literal_near(needle, node)
            assert literal
            elsewhere = any(fits(needle, t) if whole else needle in t for t in vocabulary[field])
            spare = _is_alternative(player, node, literal, len(unmatched) < len(needles))
            real = nearest(needle, here[field])
            yield misuse(
                [literal, node],
                f"{needle!r} never matches: `{field}` is never that"
                + (" on this task." if elsewhere else ", on any task."),
                f"Did you mean {real!r}?" if real else f"It can be: {_some(here[field])}.",
                fault=not spare and not elsewhere,
                span=span_of(literal),
            )


def _read_comparison(
    player: Player, node: Any, samples: list[tuple[Any, Any]]
) -> tuple[list[str], set[str], Match]:
    """The source's strings at this site, the texts that they met, and how the two are compared."""
    lefts, rights = ([sample[side] for sample in samples] for side in (0, 1))
    operation = node.func.attr if isinstance(node, ast.Call) else type(node.ops[0]).__name__
    fits: Match = str.__eq__
    if all(type(right) is str for right in rights) and operation not in ("Eq", "NotEq"):
        needles, texts = lefts, rights
        fits = {"startswith": _starts, "endswith": _ends}.get(operation, _is_within)
    elif operation in ("Eq", "NotEq"):
        left_is_written = all(
            type(left) is str and left in player.source.literals for left in lefts
        )
        turned = left_is_written and not isinstance(node.comparators[0], ast.Constant)
        needles, texts = (lefts, rights) if turned else (rights, lefts)
    elif isinstance(node, ast.Compare) and isinstance(node.left, ast.Constant):
        return [], set(), fits
    else:
        needles, texts = rights, lefts
    flat = (
        n
        for each in needles
        for n in (each if isinstance(each, Iterable) and type(each) is not str else [each])
    )
    written = [n for n in flat if type(n) is str and n and n in player.source.literals]
    return list(dict.fromkeys(written)), {text for text in texts if type(text) is str}, fits


def _starts(needle: str, text: str) -> bool:
    return text.startswith(needle)


def _ends(needle: str, text: str) -> bool:
    return text.endswith(needle)


def _is_within(needle: str, text: str) -> bool:
    return needle in text


def _come_from(texts: set[str], values: set[str]) -> bool:
    joined = "\n".join(values)
    return len(texts) > 1 and all(text.lower() in joined for text in texts)


def _is_alternative(
    player: Player, node: Located, literal: ast.Constant, others_match: bool
) -> bool:
    """Whether it is one of several spellings, of which another works."""
    source, outcomes = player.source, player.tracer.outcomes
    group = source.parents[literal]
    if isinstance(group, ast.Tuple | ast.List | ast.Set) and others_match:
        return all(isinstance(getattr(item, "value", None), str | None) for item in group.elts)
    negated = isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.NotEq | ast.NotIn)
    for outer in source.ancestors(node):
        if isinstance(outer, ast.BoolOp) and isinstance(outer.op, ast.And if negated else ast.Or):
            sites = [source.site[part] for part in ast.walk(outer) if part is not node]
            return any((site, not negated) in outcomes for site in sites)
    return False


def _some(values: set[str]) -> str:
    return ", ".join(map(repr, sorted(values)[:6])) + (", …" if len(values) > 6 else "")


def impossible_comparisons(player: Player) -> Iterator[Finding]:
    tracer, source = player.tracer, player.source
    for site, samples in tracer.operands.items():
        node = player.node(site)
        if not isinstance(node, ast.Compare) or _varies(player, node):
            continue
        pairs = list(samples.values())
        if isinstance(node.ops[0], ast.In | ast.NotIn):
            if not all(
                isinstance(right, tuple | list | set | dict) and right for _, right in pairs
            ):
                continue
            pairs = [(left, item) for left, right in pairs for item in right]
        sorts = {(_sort(left), _sort(right)) for left, right in pairs}
        from_outside = any(source.reads(node, name) for name in ("info", "action", "obs"))
        if from_outside and all(one != other and None not in (one, other) for one, other in sorts):
            (one, other), (left, right) = min(sorts), pairs[0]  # type: ignore[type-var]
            yield misuse(
                [node, *source.definitions(node.comparators[0], depth=1)],
                f"This compares {one} with {other}, as in {left!r} and {right!r}. They never match.",
                "Compare it with a value of its own type.",
            )


def _sort(value: Any) -> str | None:
    if isinstance(value, Number | np.bool_):
        return "a number"
    return {str: "a string", tuple: "a tuple", list: "a list"}.get(type(value))


def texts_taken_for_flags(player: Player) -> Iterator[Finding]:
    """`carrying` is "nothing" for empty hands, which is neither false nor None."""
    source, tracer = player.source, player.tracer
    tested = dict(tracer.tested_texts)
    for site, samples in tracer.operands.items():
        if all(
            type(left) is str and right in (None, "")
            for left, right in samples.values()
            if type(right) in (str, type(None))
        ) and all(type(right) in (str, type(None)) for _, right in samples.values()):
            tested[site] = {left for left, _ in samples.values()}
    for site, texts in tested.items():
        node = player.node(site)
        for field, values in player.bank.vocabulary.texts.items():
            if "" in values or values[0] not in texts or not texts <= set(values):
                continue
            # A guard in front of a real test of the same value is only defensive.
            statement = source.enclosing(node, ast.stmt)
            assert statement
            nearby = [part for part in ast.walk(statement) if source.site[part] in tracer.operands]
            negative = (site, True) not in tracer.outcomes or isinstance(
                source.parents[node], ast.UnaryOp
            )
            if any(_varies(player, part) and _mentions(player, part, texts) for part in nearby):
                continue
            yield misuse(
                [node],
                f"This test always comes out the same: `{field}` is {values[0]!r} when there is "
                "none, never empty or None.",
                f"Compare it with {values[0]!r}.",
                fault=not (negative and _only_sets_a_default(statement)),
            )


def _mentions(player: Player, node: ast.AST, texts: set[str]) -> bool:
    samples = player.tracer.operands[player.source.site[node]].values()
    return len({side for pair in samples for side in pair if type(side) is str} & texts) > 1


def _only_sets_a_default(statement: ast.stmt) -> bool:
    body = statement.body if isinstance(statement, ast.If) else [statement]
    return all(isinstance(getattr(getattr(s, "value", None), "value", None), str) for s in body)


def _varies(player: Player, node: ast.AST) -> bool:
    site, outcomes = player.source.site[node], player.tracer.outcomes
    if isinstance(node, ast.Call) and not is_tested(node, player.source):
        return True
    return (site, True) in outcomes and (site, False) in outcomes


def wrong_cells(player: Player) -> Iterator[Finding]:
    """A reward that singles out cells of `obs`, but none at or beside the agent or its front."""
    landmarks = player.bank.vocabulary.landmarks
    read = player.tracer.cells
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
