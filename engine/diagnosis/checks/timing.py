"""Bonuses that are paid, but not when their author can have meant."""

import ast
from collections import defaultdict
from collections.abc import Iterator

from rewardlab.engine.diagnosis.checks.advice import misuse
from rewardlab.engine.diagnosis.report import Finding
from rewardlab.engine.diagnosis.tracing.player import Player
from rewardlab.engine.text import words


def paid_at_once(player: Player) -> Iterator[Finding]:
    """A guarded bonus that every episode gets on its first step, and never again."""
    ledgers = [player.ledger(each).steps for each in player.bank.of_kind("solution", "walk")]
    for site in ledgers[0][0] if all(ledgers) else ():
        always = all(steps[0].get(site, 0) > 0 for steps in ledgers)
        if always and not any(site in parts for steps in ledgers for parts in steps[1:]):
            term, source = player.node(site), player.source
            guard = next(source.guards(term), None)
            if guard and (source.reads(guard, "info") or source.reads(guard, "obs")):
                yield misuse(
                    [guard, term, *source.definitions(guard, depth=1)],
                    f"Line {term.lineno} pays on the first step of every episode, whatever the "
                    "agent does.",
                    "Watch the first step to see what its test is given.",
                    witness=player.witness(player.bank.reference),
                )


def paid_off_the_path(player: Player) -> Iterator[Finding]:
    """There are bonuses, but going the right way earns none of them."""
    bank = player.bank
    steps = (parts for each in bank.of_kind("solution") for parts in player.ledger(each).steps)
    if any(amount > 0 for parts in steps for amount in parts.values()):
        return
    for episode in bank.of_kind("walk", "tour", "fiddling"):
        for site, amount in player.ledger(episode).totals.items():
            if amount > 0:
                term = player.node(site)
                *_, guard = term, *player.source.guards(term)
                yield misuse(
                    [guard, *player.source.definitions(guard, depth=1)[:1], term],
                    f"Line {term.lineno} pays in other episodes, but no solution earns it or any "
                    "other bonus.",
                    "`obs` and `info` describe the world after the action. Check what it tests.",
                    witness=player.witness(episode),
                )
                return


def unpaid_colours(player: Player) -> Iterator[Finding]:
    """An event that is paid in every colour but one."""
    bank, colours = player.bank, set(player.bank.vocabulary.colours)
    payers: dict[frozenset[str], dict[str, list[set[int]]]] = defaultdict(lambda: defaultdict(list))
    for solution in bank.of_kind("solution"):
        seen = set()
        for index, parts in zip(solution.path, player.ledger(solution).steps, strict=False):
            text = bank.moments[index].info.get("event_text", "")
            if text and (sort := frozenset(words(text) - colours)) not in seen:
                seen.add(sort)
                payers[sort][text].append({site for site in parts if parts[site] > 0})
    for by_text in payers.values():
        for text, times in by_text.items():
            others = [sites for other in by_text if other != text for sites in by_text[other]]
            missed = set.intersection(*others).difference(*times) if len(by_text) > 3 else set()
            if missed:
                term, source = player.node(min(missed)), player.source
                written = source.reward_at(term).literals
                named = (at[0] for name, at in written.items() if words(name) & colours)
                yield misuse(
                    [*list(named)[:1], next(source.guards(term), None), term],
                    f"Line {term.lineno} never pays for {text!r}, though it pays for the same in "
                    "every other colour.",
                    f"The colours are: {', '.join(bank.vocabulary.colours)}.",
                )
                return


def paid_for_nothing(player: Player) -> Iterator[Finding]:
    """At the start, an action that changes nothing earns more than another that changes nothing."""
    idling = [each for each in player.bank.episodes if not each.path and len(each.cycle) == 1]
    for level in {episode.level for episode in idling}:
        tries = [e._replace(path=e.cycle * 2, cycle=()) for e in idling if e.level == level]
        least, most = min(tries, key=player.total), max(tries, key=player.total)
        low, high = player.ledger(least).totals, player.ledger(most).totals
        for site, amount in high.items():
            if amount > max(low.get(site, 0), 0) + 1e-9:
                source = player.source
                action = player.bank.vocabulary.actions[player.bank.moments[most.path[0]].action]
                written = source.reward_at(player.node(site)).all(ast.Name)
                uses = [name for name in written if source.is_parameter(name, "action")]
                names = ", ".join(f"{n} {a}" for n, a in enumerate(player.bank.vocabulary.actions))
                yield misuse(
                    [*uses[:2], player.node(site)],
                    f"Line {player.node(site).lineno} pays for the action {action!r} where it "
                    "changes nothing.",
                    f"Pay for what `info` says happened. The actions are: {names}.",
                    witness=player.witness(most),
                )
                return
