"""Misuse of the interface, as seen in a traced reward."""

import ast
from collections.abc import Iterator

from rewardlab.engine.diagnosis import conditions, inputs, memory, strings
from rewardlab.engine.diagnosis.advice import misuse
from rewardlab.engine.diagnosis.exploits import trial_episodes
from rewardlab.engine.diagnosis.instrument import is_tested
from rewardlab.engine.diagnosis.player import Player
from rewardlab.engine.diagnosis.report import Finding, any_fault


def find_misuse(player: Player, exploited: bool) -> list[Finding]:
    causes = _causes(player, exploited)
    if not any_fault(causes) and _dead_bonuses(player):
        # "Never" needs more than the usual sample.
        for episode in [
            *player.bank.of_kind("slow solution", "tour", "stall"),
            *dict(trial_episodes(player)),
        ]:
            if _dead_bonuses(player):
                player.ledger(episode)
        causes = _causes(player, exploited)
    # A known cause says more than the dead line that it leads to.
    if not any_fault(causes):
        causes += [_never_paid(player, term) for term in _dead_bonuses(player)]
    return [*causes, *memory.idle_state(player)] if player.fully_traced else []


def _causes(player: Player, exploited: bool) -> list[Finding]:
    found = list(inputs.missing_keys(player))
    if not found:  # A missing key is often what an `except` swallows.
        found += _swallowed(player)
    for check in (
        inputs.wrong_cells,
        inputs.wrong_channels,
        strings.unmatched_strings,
        strings.unmatched_cases,
        conditions.impossible_comparisons,
        conditions.texts_taken_for_flags,
        memory.lost_state,
        memory.kept_between_episodes,
    ):
        found += check(player)
    return found if exploited else [*found, *_paid_for_nothing(player)]


def _swallowed(player: Player) -> Iterator[Finding]:
    source = player.source
    for site, caught in player.tracer.handlers.items():
        handler = source.nodes[site]
        assert isinstance(handler, ast.ExceptHandler)
        always = caught.times >= player.line_counts[caught.line]
        broad = handler.type is None or "Exception" in ast.unparse(handler.type)
        # Catching the miss of a first look-up, and storing a start, is ordinary Python.
        slots = (part for part in ast.walk(handler) if isinstance(part, ast.Subscript))
        recovers = any(isinstance(slot.ctx, ast.Store) for slot in slots)
        if caught.after_first_step and (always or (broad and not recovers)):
            yield misuse(
                [caught.line, handler.lineno],
                f"The `except` on line {handler.lineno} hides an error on line {caught.line}: "
                f"{caught.error}",
                "Mend that line, and remove the `try`.",
            )


def _paid_for_nothing(player: Player) -> Iterator[Finding]:
    """At the start, an action that changes nothing earns more than another that changes nothing."""
    idling = [e for e in player.bank.of_kind("loop", "stall") if not e.path and len(e.cycle) == 1]
    for level in {episode.level for episode in idling}:
        tries = [e._replace(path=e.cycle * 2, cycle=()) for e in idling if e.level == level]
        least, most = min(tries, key=player.total), max(tries, key=player.total)
        low, high = player.ledger(least).totals, player.ledger(most).totals
        for site, amount in high.items():
            if amount > max(low.get(site, 0), 0) + 1e-9:
                source = player.source
                action = player.bank.vocabulary.actions[player.bank.moments[most.path[0]].action]
                uses = [n for n in source.all(ast.Name) if n.id == source.parameter["action"]]
                names = ", ".join(f"{n} {a}" for n, a in enumerate(player.bank.vocabulary.actions))
                yield misuse(
                    [*uses[:2], player.node(site)],
                    f"Line {player.node(site).lineno} pays for the action {action!r} where it "
                    "changes nothing.",
                    f"Pay for what `info` says happened. The actions are: {names}.",
                    witness=player.witness(most),
                )
                return


def _dead_bonuses(player: Player) -> list[ast.expr]:
    terms, site = player.terms, player.source.site
    dead = [term for term in terms.leaves if site[term] not in player.tracer.paying]
    return [term for term in dead if terms.is_bonus(term) and not _is_a_fallback(player, term)]


def _is_a_fallback(player: Player, term: ast.expr) -> bool:
    """It is in an `except`, or another branch of its `if` pays the same on success."""
    source = player.source
    chain = source.enclosing(term, ast.If)
    while chain and getattr(source.parents[chain], "orelse", None) == [chain]:
        chain = source.enclosing(chain, ast.If)
    if chain and _has_other_branch_that_pays(player, chain, term):
        return True
    return source.enclosing(term, ast.ExceptHandler) is not None


def _has_other_branch_that_pays(player: Player, chain: ast.If, term: ast.expr) -> bool:
    source, last = player.source, player.ledger(player.bank.of_kind("solution")[0]).steps[-1:]
    twins = (n for n in ast.walk(chain) if n is not term and ast.dump(n) == ast.dump(term))
    return any(source.site[twin] in parts for twin in twins for parts in last)


def _never_paid(player: Player, term: ast.expr) -> Finding:
    source, tracer = player.source, player.tracer
    if source.site[term] in tracer.evaluated:
        inputs = sorted(source.definitions(term), key=lambda value: -value.lineno)
        return misuse(
            [term, *(value for value in inputs if source.reads(value, "state")), *inputs],
            f"Line {term.lineno} runs, but its bonus is zero in every episode tried.",
            "Check the values that go into it, and the order in which they are updated.",
        )
    guard = next((test for test in source.guards(term) if _parts_met(player, test)), term)
    parts = _parts_met(player, guard)
    fixed = [part for part in parts if not tracer.varies(source.site[part])]
    cause = "its conditions never hold together"
    if fixed:
        truth = (source.site[fixed[-1]], True) in tracer.outcomes
        cause = f"`{ast.unparse(fixed[-1])}` is {'always' if truth else 'never'} true"
        if earlier := parts[: parts.index(fixed[-1])]:
            cause += f" by the time that `{ast.unparse(earlier[-1])}` lets it be tested"
    values = source.definitions(guard, depth=1)
    constants = [value for value in values if isinstance(value, ast.Constant)]
    return misuse(
        [guard, term, *constants, *source.definitions((fixed or [guard])[-1], depth=1)],
        f"The bonus on line {term.lineno} is never paid, not even on a solution: {cause}.",
        "Watch a solution to see what `action`, `info` and `state` hold at that moment.",
        witness=player.witness(player.bank.of_kind("solution")[0]),
    )


def _parts_met(player: Player, test: ast.expr) -> list[ast.expr]:
    """The parts of a test that were ever evaluated, from left to right."""
    source, met = player.source, {site for site, _ in player.tracer.outcomes}
    parts = (part for part in ast.walk(test) if isinstance(part, ast.expr))
    tested = (part for part in parts if is_tested(part, source) and source.site[part] in met)
    return sorted(tested, key=lambda part: (part.lineno, part.col_offset))
