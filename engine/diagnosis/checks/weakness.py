"""Checks that a reward's shaping is large enough to matter."""

import ast
from collections.abc import Sequence
from statistics import fmean

from rewardlab.engine.diagnosis.bank import Episode
from rewardlab.engine.diagnosis.checks.ranking import NOTICEABLE
from rewardlab.engine.diagnosis.report import Finding
from rewardlab.engine.diagnosis.tracing.player import Player
from rewardlab.engine.diagnosis.tracing.source import Located, lines_of
from rewardlab.engine.text import figure

# Shares of what success is worth.
NEGLIGIBLE_ON_A_SOLUTION = 0.02
NEGLIGIBLE_ANYWHERE = 0.05


def find_weak(player: Player) -> list[Finding]:
    """Bonuses that are negligible beside success, where the bank has loops."""
    bank, scale = player.bank, max(player.scale, player.bank.task.reward_scale)
    solutions = bank.of_kind("solution")

    def bonuses(episode: Episode) -> float:
        return sum(amount for amount in player.ledger(episode).totals.values() if amount > 0)

    earned = fmean(map(bonuses, solutions))
    others = bank.of_kind("tour", "walk", "death")
    if earned >= NEGLIGIBLE_ON_A_SOLUTION * scale:
        return []
    if max(map(bonuses, others), default=0) >= NEGLIGIBLE_ANYWHERE * scale:
        return []
    if not earned:
        shapes = any(any(player.ledger(each).totals.values()) for each in (*solutions, *others))
        return [] if shapes else [_no_shaping(player)]
    steps = (parts for episode in others for parts in player.ledger(episode).steps)
    has_real_penalty = any(sum(parts.values()) < -NOTICEABLE * scale for parts in steps)
    totals = player.ledger(max(solutions, key=bonuses)).totals
    terms = [player.node(site) for site in sorted(totals, key=lambda site: -totals[site])]
    return [
        Finding(
            kind="weak",
            severity="note" if has_real_penalty else "fault",
            lines=_small_amounts(player, terms),
            message=f"The bonuses add up to {earned:.2g} over a whole solution, beside a task "
            f"reward of about {scale:.2g}. The learner won't notice them.",
            fix=f"Scale them up to {0.1 * scale:.2g} to {0.3 * scale:.2g} a milestone.",
            witness=player.witness(solutions[0]),
        )
    ]


def find_faint(player: Player, sample: Sequence[Episode]) -> list[Finding]:
    """Shaping that is negligible beside the task's reward, on every step and in all."""
    bank, good = player.bank, player.bank.of_kind("solution")[0]
    site_of, terms = player.source.site, player.terms
    unmet = (term for term in terms.leaves if site_of[term] not in player.tracer.paying)
    # It may pay well where no episode here has been.
    if any(unmet) or "x_position" in player.source.literals:
        return []
    steps = [parts for each in sample for parts in player.ledger(each).steps]
    if not any(steps):
        return [_no_shaping(player)]
    ledger = player.ledger(good)
    kept = player.total(good) - sum(ledger.totals.values())
    own = [bank.moments[index].reward for each in sample for index in each.path]
    step = fmean(abs(reward) for reward in own if reward) if any(own) else 0
    largest = max(sum(map(abs, parts.values())) for parts in steps)
    earned = sum(map(abs, ledger.totals.values()))
    if abs(kept) < 0.5 * abs(bank.own_return(good)) or not ledger.totals:
        return []
    if (
        largest >= NEGLIGIBLE_ON_A_SOLUTION * step
        or earned >= NEGLIGIBLE_ON_A_SOLUTION * bank.stake
    ):
        return []
    # A faint cost beside a dense reward is a tie-breaker.
    is_meant_to_guide = max(ledger.totals.values()) > 0 or len(set(own)) < 10
    nodes: list[Located] = [
        player.node(site) for site in sorted(ledger.totals, key=lambda s: -abs(ledger.totals[s]))
    ]
    return [
        Finding(
            kind="weak",
            severity="fault" if is_meant_to_guide else "note",
            lines=_small_amounts(player, nodes),
            message=f"The shaping adds up to {earned:.2g} over a good episode, where the task's "
            f"own reward has {figure(bank.stake)} at stake. The learner won't notice it.",
            fix=f"Scale it up until it adds about {0.3 * bank.stake:.2g} to such an episode.",
            witness=player.witness(good),
        )
    ]


def _small_amounts(player: Player, terms: list[Located]) -> tuple[int, ...]:
    """Where the shaping is scaled down, where a small amount is written, then the terms."""
    source, scalings = player.source, player.terms.scalings
    amounts = [
        value
        for node in (*scalings, terms[0])
        for value in source.definitions(node, depth=3)
        if any(0 < abs(source.number(n) or 0) < NEGLIGIBLE_ON_A_SOLUTION for n in ast.walk(value))
    ]
    return lines_of([*scalings[:1], *amounts[:1], *terms])


def _no_shaping(player: Player) -> Finding:
    source = player.source
    gathered = [
        statement
        for statement in source.all(ast.AugAssign)
        if isinstance(statement.target, ast.Name) and statement.value not in player.terms.used_by
        if isinstance(source.number(statement.value), float)
    ]
    returns = [term for term, user in player.terms.used_by.items() if user is None]
    return Finding(
        kind="weak",
        severity="fault" if gathered else "note",
        lines=lines_of([*returns[-1:], *gathered]),
        message="No episode is paid anything but the task's own reward.",
        fix="Return the total that the bonuses are added to." if gathered else "",
    )
