"""Strings in a reward that no text in `info` can match."""

import ast
from collections.abc import Callable, Iterator
from functools import partial
from itertools import permutations
from typing import Any, NamedTuple

from rewardlab.engine.diagnosis.checks.advice import misuse, nearest
from rewardlab.engine.diagnosis.report import Finding
from rewardlab.engine.diagnosis.tracing.player import Player
from rewardlab.engine.diagnosis.tracing.source import Located, span_of
from rewardlab.engine.text import words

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
    vocabulary, here = player.bank.vocabulary.texts, player.bank.texts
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
        unmatched = [each for each in needles if not _any_fits(fits, tried, each)]
        for needle in needles:
            if other := _with_another_colour(player, needle, partial(_any_fits, fits, tried)):
                yield misuse(
                    [player.source.literal_near(needle, node), node],
                    f"{needle!r} fits only some levels. On others it is {other!r}.",
                    "Leave the colour out of the test.",
                )
        for needle in unmatched:
            if field not in vocabulary and needle in player.bank.task.context:
                continue  # The environment may say it on a step that no episode here came to.
            literal = player.source.literal_near(needle, node)
            if literal in reported:
                continue
            reported.add(literal)
            # It may suit another task. If it suits this one, the text was changed before the test.
            known = vocabulary.get(field, here[field])
            elsewhere = any(fits(text, needle) if whole else needle in text for text in known) and (
                whole or not any(needle in text for text in here[field])
            )
            spare = _is_alternative(player, node, literal, len(unmatched) < len(needles))
            real = _suggestion(player, needle, here[field], fits)
            sure = (
                real is not None and words(real) == words(needle) and _any_fits(fits, tried, real)
            )
            is_local = elsewhere or field not in vocabulary
            yield misuse(
                [literal, node],
                f"{needle!r} never matches `{field}` on {'this' if is_local else 'any'} task.",
                f"{'Use' if sure else 'The nearest real one is'} {real!r}." if real else "",
                fault=not spare and not (elsewhere and words(needle) & player.bank.foreign_words),
                span=span_of(literal),
                replacement=repr(real) if sure else None,
            )


def _suggestion(
    player: Player, needle: str, texts: set[str], fits: Callable[[str, str], bool]
) -> str | None:
    """The same words in their real order and case or, failing that, the nearest whole text."""
    if not (real := nearest(needle, texts)):
        return None
    for phrase in map(" ".join, permutations(sorted(words(needle))[:4])):
        if phrase != needle and len(phrase) >= len(needle) and fits(real, phrase):
            return phrase
    for colour in words(real) & set(player.bank.vocabulary.colours):
        others = (other for other in player.bank.vocabulary.colours if other != colour)
        if any(real.replace(colour, other) in texts for other in others):
            return real.replace(colour, "{colour}")
    return real


def _any_fits(fits: Callable[[str, str], bool], texts: set[str], needle: str) -> bool:
    return any(fits(text, needle) for text in texts)


def _with_another_colour(player: Player, needle: str, occurs: Callable[[str], bool]) -> str | None:
    """A text that differs from `needle` only in its colour, and that the source overlooks."""
    colours = player.bank.vocabulary.colours
    named = words(needle) & set(colours)
    if len(named) != 1 or words(needle) == named or not occurs(needle):
        return None
    variants = (needle.replace(min(named), colour) for colour in colours)
    others = [variant for variant in variants if variant != needle and occurs(variant)]
    return None if not others or set(others) & set(player.source.literals) else others[0]


def unmatched_cases(player: Player) -> Iterator[Finding]:
    """A `case` on a text that is never taken, unless it names what only other tasks have."""
    source = player.source
    for match in source.all(ast.Match):
        if match.lineno not in player.line_counts or not source.reads(match.subject, "info"):
            continue
        for case in match.cases:
            named = words(" ".join(source.strings_in(case.pattern)))
            if named and not case.guard and case.body[0].lineno not in player.line_counts:
                yield misuse(
                    [case.pattern.lineno, case.body[0]],
                    f"`case {ast.unparse(case.pattern)}` never matches.",
                    "Watch a solution to see the events' exact words.",
                    fault=player.bank.has_loops and not named & player.bank.foreign_words,
                )


def _read(player: Player, node: Any, samples: list[tuple[Any, Any]]) -> Comparison:
    written = player.source.reward_at(node).literals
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
