"""Strings in a reward that no text in `info` can match."""

import ast
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from rewardlab.engine.diagnosis.advice import misuse, nearest
from rewardlab.engine.diagnosis.player import Player
from rewardlab.engine.diagnosis.report import Finding
from rewardlab.engine.diagnosis.source import Located, span_of

_FITS: dict[str, Callable[[str, str], bool]] = {
    "startswith": str.startswith,
    "endswith": str.endswith,
    "In": str.__contains__,
    "NotIn": str.__contains__,
}


class Comparison(NamedTuple):
    needles: list[str]
    """Strings written in the source."""
    texts: set[str]
    """What they were compared with."""
    fits: Callable[[str, str], bool]
    """Takes a text, then a needle."""


def unmatched_strings(player: Player) -> Iterator[Finding]:
    vocabulary = player.bank.vocabulary.texts
    here = {field: {moment.info[field] for moment in player.bank.moments} for field in vocabulary}
    reported = set()
    for site, samples in player.tracer.operands.items():
        node = player.node(site)
        needles, texts, fits = _read(player, node, list(samples.values()))
        field = next((name for name in here if _come_from(texts, here[name])), None)
        if not field:
            continue
        # Where the texts are the field's own, all of this task's are tried, met or not.
        whole = texts <= here[field]
        tried = here[field] if whole else texts
        unmatched = [each for each in needles if not any(fits(text, each) for text in tried)]
        for needle in unmatched:
            literal = player.source.literal_near(needle, node)
            if literal in reported:
                continue
            reported.add(literal)
            # It may suit another task. If it suits this one, the text was changed before the test.
            elsewhere = any(
                fits(text, needle) if whole else needle in text for text in vocabulary[field]
            ) and (whole or not any(needle in text for text in here[field]))
            spare = _is_alternative(player, node, literal, len(unmatched) < len(needles))
            real = nearest(needle, here[field])
            yield misuse(
                [literal, node],
                f"{needle!r} never matches `{field}` on {'this' if elsewhere else 'any'} task.",
                f"The nearest real one is {real!r}." if real else "",
                fault=not spare and not elsewhere,
                span=span_of(literal),
            )


def unmatched_cases(player: Player) -> Iterator[Finding]:
    """A `case` on a text that is never taken, unless it names what only other tasks have."""
    source, vocabulary = player.source, player.bank.vocabulary.texts
    anywhere = "\n".join(text for texts in vocabulary.values() for text in texts)
    here = "\n".join({each.info[field] for each in player.bank.moments for field in vocabulary})
    for match in source.all(ast.Match):
        if match.lineno not in player.line_counts or not source.reads(match.subject, "info"):
            continue
        for case in match.cases:
            words = source.strings_in(case.pattern)
            if words and not case.guard and case.body[0].lineno not in player.line_counts:
                yield misuse(
                    [case.pattern.lineno, case.body[0]],
                    f"`case {ast.unparse(case.pattern)}` never matches.",
                    "Watch a solution to see the events' exact words.",
                    fault=not any(word in anywhere and word not in here for word in words),
                )


def _read(player: Player, node: Any, samples: list[tuple[Any, Any]]) -> Comparison:
    written = player.source.literals
    lefts, rights = ([sample[side] for sample in samples] for side in (0, 1))
    operation = node.func.attr if hasattr(node, "func") else type(node.ops[0]).__name__
    fits: Callable[[str, str], bool] = str.__eq__
    needles, texts = rights, lefts  # As in `event == "…"`, `event in (…)` and `table.get(event)`.
    if operation in _FITS and all(type(right) is str for right in rights):
        needles, texts, fits = lefts, rights, _FITS[operation]
    elif operation in ("Eq", "NotEq") and all(type(one) is str and one in written for one in lefts):
        turned = not isinstance(node.comparators[0], ast.Constant)
        needles, texts = (lefts, rights) if turned else (rights, lefts)
    groups = (each if isinstance(each, tuple | list | set | dict) else [each] for each in needles)
    found = (each for group in groups for each in group if type(each) is str and each in written)
    return Comparison(
        [needle for needle in dict.fromkeys(found) if needle],
        {text for text in texts if type(text) is str},
        fits,
    )


def _come_from(texts: set[str], values: set[str]) -> bool:
    joined = "\n".join(values)
    return len(texts) > 1 and all(text.lower() in joined for text in texts)


def _is_alternative(player: Player, node: Located, literal: ast.expr, others_match: bool) -> bool:
    """Whether it is one of several spellings, of which another works."""
    source, outcomes = player.source, player.tracer.outcomes
    group = source.parents[literal]
    if isinstance(group, ast.Tuple | ast.List | ast.Set) and others_match:
        return all(isinstance(getattr(item, "value", 0), str | None) for item in group.elts)
    negated = isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.NotEq | ast.NotIn)
    for outer in source.ancestors(node):
        if isinstance(outer, ast.BoolOp) and isinstance(outer.op, ast.And if negated else ast.Or):
            sites = [source.site[part] for part in ast.walk(outer) if part is not node]
            return any((site, not negated) in outcomes for site in sites)
    return False
