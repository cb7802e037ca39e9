"""Misuse of the interface, as seen in a traced reward."""

import ast
from collections.abc import Iterator

from rewardlab.engine.diagnosis.checks import conditions, inputs, memory, reach, strings, timing
from rewardlab.engine.diagnosis.checks.advice import misuse
from rewardlab.engine.diagnosis.checks.dead import dead_code
from rewardlab.engine.diagnosis.checks.exploits import trial_episodes
from rewardlab.engine.diagnosis.report import Finding, any_fault
from rewardlab.engine.diagnosis.tracing.player import Player

# What a search raises when it comes up empty.
_FOUND_NOTHING = ("IndexError", "ValueError", "StopIteration")
_OF_GRIDS = (inputs.wrong_cells, inputs.wrong_channels, inputs.columns_taken_for_channels)


def find_misuse(player: Player, convicted: bool) -> list[Finding]:
    """Where it is already `convicted` of paying for the wrong thing, odd timing is no news."""
    causes = _causes(player)
    bank = player.bank
    if not any_fault(causes) and dead_code(player):
        # "Never" needs more than the usual sample.
        longer = bank.of_kind("slow solution", "tour", "fiddling")[:6]
        longer += [each for each in bank.of_kind("detour") if each.level == bank.reference.level]
        trials = [each for each, _ in trial_episodes(player) if each.level == longer[0].level]
        for episode in [*longer, *trials]:
            player.ledger(episode)
        causes = _causes(player)
    # A known cause says more than the dead line that it leads to.
    if not any_fault(causes):
        causes += dead_code(player) or list(timing.paid_at_once(player))
    for check in (timing.paid_for_nothing, timing.unpaid_colours, timing.paid_off_the_path):
        if bank.has_loops and not (convicted or any_fault(causes) or player.is_random):
            causes += check(player)
    blamed = {line for each in causes if each.severity == "fault" for line in each.lines}
    causes = [each for each in causes if each.severity == "fault" or blamed.isdisjoint(each.lines)]
    return [*causes, *memory.idle_state(player)] if player.fully_traced else []


def _causes(player: Player) -> list[Finding]:
    found = list(inputs.missing_keys(player))
    if not found:  # A missing key is often what an `except` swallows.
        found += _swallowed(player)
    for check in (
        *(_OF_GRIDS if player.bank.task.family == "MiniGrid" else ()),
        reach.out_of_bounds,
        strings.unmatched_strings,
        strings.unmatched_cases,
        conditions.impossible_comparisons,
        conditions.texts_taken_for_flags,
        memory.lost_state,
        memory.kept_between_episodes,
    ):
        found += check(player)
    return found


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
                fault=always or not caught.error.startswith(_FOUND_NOTHING),
            )
