"""Misuse of the interface, as seen in a traced reward."""

import ast
from collections.abc import Iterator

from rewardlab.engine.diagnosis import conditions, memory
from rewardlab.engine.diagnosis.conditions import misuse
from rewardlab.engine.diagnosis.exploits import trial_episodes
from rewardlab.engine.diagnosis.instrument import is_tested
from rewardlab.engine.diagnosis.player import Player
from rewardlab.engine.diagnosis.report import Finding


def find_misuse(player: Player) -> list[Finding]:
    causes = _causes(player)
    if not any(finding.severity == "fault" for finding in causes) and _dead_bonuses(player):
        # "Never" needs more than the usual sample.
        for episode in [*player.bank.of_kind("stall"), *dict(trial_episodes(player))]:
            if _dead_bonuses(player):
                player.ledger(episode)
        causes = _causes(player)
    if not any(finding.severity == "fault" for finding in causes):
        causes += [_never_paid(player, term, causes) for term in _dead_bonuses(player)]
    return [*causes, *memory.idle_state(player)] if player.fully_traced else []


def _causes(player: Player) -> list[Finding]:
    found = list(conditions.missing_keys(player))
    if not found:  # A missing key is often what an `except` swallows.
        found += _swallowed(player)
    for check in (
        conditions.unmatched_strings,
        conditions.impossible_comparisons,
        conditions.texts_taken_for_flags,
        conditions.wrong_cells,
        memory.lost_state,
        memory.kept_between_episodes,
        _paid_for_nothing,
    ):
        found += check(player)
    return found


def _swallowed(player: Player) -> Iterator[Finding]:
    source = player.source
    for site, caught in player.tracer.handlers.items():
        handler = source.nodes[site]
        assert isinstance(handler, ast.ExceptHandler)
        attempt = source.parents[handler]
        always = caught.times >= player.line_counts[caught.line]
        broad = handler.type is None or "Exception" in ast.unparse(handler.type)
        # Catching the miss of a first look-up, and storing a start, is ordinary Python.
        recovers = any(
            isinstance(getattr(n, "ctx", None), ast.Store) and not isinstance(n, ast.Name)
            for n in ast.walk(handler)
        )
        if caught.after_first_step and (always or (broad and not recovers)):
            finding = misuse(
                [],
                f"Line {caught.line} raises {caught.error}, and the `except` on line "
                f"{handler.lineno} hides it.",
                "Mend that line, and remove the `try`.",
            )
            assert isinstance(attempt, ast.stmt)
            yield finding.model_copy(update={"lines": (caught.line, handler.lineno)})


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
    return player.source.enclosing(term, ast.ExceptHandler) is not None


def _never_paid(player: Player, term: ast.expr, notes: list[Finding]) -> Finding:
    source, outcomes = player.source, player.tracer.outcomes
    if source.site[term] in player.tracer.evaluated:
        inputs = sorted(source.definitions(term), key=lambda value: -value.lineno)
        return misuse(
            [term, *(value for value in inputs if source.reads(value, "state")), *inputs],
            f"Line {term.lineno} runs, but its bonus is zero in every episode tried.",
            "Check the values that go into it, and the order in which they are updated.",
        )
    reached = (
        g
        for g in source.guards(term)
        if any((source.site[n], t) in outcomes for n in ast.walk(g) for t in (True, False))
    )
    guard = next(reached, term)
    never = [
        part
        for part in ast.walk(guard)
        if isinstance(part, ast.expr) and is_tested(part, source)
        if ((source.site[part], True) in outcomes) != ((source.site[part], False) in outcomes)
    ]
    cause = (
        f"`{ast.unparse(never[0])}` always comes out the same"
        if never
        else "its conditions never hold together"
    )
    explained = any(guard.lineno in note.lines and "on this task" in note.message for note in notes)
    return misuse(
        [guard, term, *source.definitions(never[0] if never else guard, depth=1)],
        f"The bonus on line {term.lineno} is never paid, not even on a solution: {cause}.",
        "Watch a solution to see what `action` and `info` hold at that moment.",
        fault=not explained,
        witness=player.witness(player.bank.of_kind("solution")[0]),
    )
