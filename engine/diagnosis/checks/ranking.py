"""Checks that a reward puts outcomes in the right order."""

from collections import defaultdict

from rewardlab.engine.diagnosis.bank import Episode
from rewardlab.engine.diagnosis.checks.pay import (
    TURN_IT_ROUND,
    gaps,
    success_unpaid,
    task_reward_lost,
)
from rewardlab.engine.diagnosis.report import Finding
from rewardlab.engine.diagnosis.tracing.player import Player
from rewardlab.engine.text import figure

# Shares of what success is worth.
NOTICEABLE = 0.1
LARGE = 0.25


def find_perverse(player: Player, gamma: float, exploited: bool) -> list[Finding]:
    """The first only, as one inverted ranking brings others with it."""
    dropped = _dropped_task_reward(player)
    if dropped and player.source.replaces:
        # MLREF as published leaves it out, and no module is to blame for the ties that follow.
        own = [] if exploited else [_failure_is_paid(player), _points_away(player)]
        return [finding for finding in own if finding][:1] or [dropped]
    found = [dropped, _dying_wins(player, gamma)]
    if not exploited:
        found.insert(1, _failure_is_paid(player))
        found += [
            _failure_wins(player),
            _progress_costs(player),
            _points_away(player),
            _delay_wins(player),
        ]
    return [finding for finding in found if finding][:1]


def _dropped_task_reward(player: Player) -> Finding | None:
    solutions, moments = player.bank.of_kind("solution"), player.bank.moments
    for solution in solutions:
        last, traced = player.pays(solution)[-1], player.ledger(solution).steps
        kept = last - sum(traced[-1].values()) if traced else last
        # A success bonus of its own may stand in for it.
        replaced = last > LARGE * player.bank.task.reward_scale
        if replaced or kept > NOTICEABLE * moments[solution.path[-1]].reward:
            return None
    first = solutions[0]
    return task_reward_lost(player, success_unpaid(player, first), first, first)


def _failure_is_paid(player: Player) -> Finding | None:
    for episode in player.bank.of_kind("death", "stall"):
        *earlier, last = player.pays(episode)
        if last - max([0, *earlier[-3:]]) > LARGE * player.scale:
            ending = "dying" if episode.kind == "death" else "running out of time"
            parts = player.ledger(episode).steps[-1]
            return _perverse(
                player,
                f"Failure is rewarded: {ending} pays {figure(last)}.",
                'Test `info["is_success"]`. An episode also ends when the agent fails.',
                episode,
                site=max(parts, key=parts.__getitem__, default=None),
            )
    return None


def _dying_wins(player: Player, gamma: float) -> Finding | None:
    slow = player.bank.of_kind("slow solution")
    for death in sorted(player.bank.of_kind("death"), key=player.total, reverse=True):
        solution = player.solution(death.level)
        assert solution
        tries = [each for each in slow if each.level == death.level]
        trying = max(tries, key=player.total, default=solution)
        if player.total(death) >= player.total(solution):
            return _outranks(player, death, solution, "Dying", "solving")
        if player.discounted(death, gamma) >= player.discounted(solution, gamma):
            return _outranks(player, death, solution, "Once discounted, dying", "solving")
        if player.total(death) > player.total(trying):
            return _outranks(player, death, trying, "Dying at once", "solving slowly")
    return None


def _failure_wins(player: Player) -> Finding | None:
    margin = NOTICEABLE * player.scale
    for failure in sorted(player.bank.of_kind("stall", "walk"), key=player.total, reverse=True):
        solution = player.solution(failure.level)
        complete = len(player.pays(failure)) == player.bank.task.max_steps
        never_finishes = complete and not player.bank.succeeds(failure)
        if solution and never_finishes and player.total(failure) > player.total(solution) - margin:
            return _outranks(player, failure, solution, "Never finishing", "solving")
    return None


def _progress_costs(player: Player) -> Finding | None:
    """The way to success pays less than standing still for as long."""
    solution = player.bank.of_kind("solution")[0]
    waiting = player.bank.standing_still(len(solution.path) - 1)
    walking = solution._replace(path=solution.path[:-1], story="solving, up to its last step")
    if min(player.total(waiting), 0) - player.total(walking) > LARGE * player.scale:
        return _outranks(player, waiting, walking, "Standing still", "the way to success")
    return None


def _points_away(player: Player) -> Finding | None:
    """A term that pays for some moves and charges for others, and charges solutions on balance."""
    solutions = player.bank.of_kind("solution")
    still = player.ledger(player.bank.standing_still(4)).steps[1:]
    balances: dict[int, list[float]] = defaultdict(list)
    for solution in solutions:
        earlier = player.ledger(solution).steps[:-1]
        for site in {site for parts in earlier for site in parts}:
            balances[site].append(sum(parts.get(site, 0) for parts in earlier))
    walks = (parts for each in player.bank.of_kind("walk") for parts in player.ledger(each).steps)
    ever_positive = {site for parts in walks for site in parts if parts[site] > 0}
    for site, totals in balances.items():
        mean = sum(totals) / len(solutions)
        is_progress = site in ever_positive and not any(site in parts for parts in still)
        if is_progress and max(totals) < 0.01 and mean < -NOTICEABLE / 2 * player.scale:
            return _perverse(
                player,
                f"Line {player.node(site).lineno} pays for some moves, but charges {-mean:.2g} "
                "for the way to success.",
                TURN_IT_ROUND,
                solutions[0],
                site,
            )
    return None


def _delay_wins(player: Player) -> Finding | None:
    for slow in player.bank.of_kind("slow solution"):
        solution = player.solution(slow.level)
        assert solution
        extra = player.pays(slow)[-1] - player.pays(solution)[-1]
        if extra > NOTICEABLE / 2 * player.scale and player.total(slow) > player.total(solution):
            return _outranks(player, slow, solution, "Solving late", "solving at once")
    return None


def _outranks(player: Player, worse: Episode, better: Episode, one: str, other: str) -> Finding:
    gap = gaps(player, worse, better)
    site = max(gap, key=gap.__getitem__, default=None)
    costs = site is not None and player.ledger(better).totals.get(site, 0) < 0
    fix = "Make this smaller, or pay it only on the way to success."
    if costs:
        fix = "Make this cost smaller, check its sign, or charge more for failing than it can save."
    scores = f"{figure(player.total(worse))} against {figure(player.total(better))}"
    return _perverse(
        player, f"{one} does as well as {other}, or better: {scores}.", fix, worse, site
    )


def _perverse(
    player: Player, message: str, fix: str, episode: Episode, site: int | None
) -> Finding:
    return Finding(
        kind="perverse",
        severity="fault",
        lines=() if site is None else player.blame(site),
        message=message,
        fix=fix,
        witness=player.witness(episode),
        span=None if site is None else player.span(site),
    )
