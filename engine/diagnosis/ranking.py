"""Checks that a reward puts outcomes in the right order, and by enough to matter."""

import ast
from statistics import fmean

from rewardlab.engine.diagnosis.bank import Episode
from rewardlab.engine.diagnosis.player import Player
from rewardlab.engine.diagnosis.report import Finding
from rewardlab.engine.diagnosis.source import Located, lines_of, span_of

# Shares of the task's reward scale.
NOTICEABLE = 0.1
LARGE = 0.25
NEGLIGIBLE_ON_A_SOLUTION = 0.02
NEGLIGIBLE_ANYWHERE = 0.05


def find_perverse(player: Player, gamma: float, exploited: bool) -> list[Finding]:
    """The first only, as one inverted ranking brings others with it."""
    found = [_dropped_task_reward(player), _dying_wins(player, gamma)]
    if not exploited:
        found.insert(1, _failure_is_paid(player))
        found += [_failure_wins(player), _progress_costs(player), _delay_wins(player)]
    return [finding for finding in found if finding][:1]


def _dropped_task_reward(player: Player) -> Finding | None:
    solutions = player.bank.of_kind("solution")
    moments, scale = player.bank.moments, player.bank.task.reward_scale
    for solution in solutions[:3]:
        task_reward = moments[solution.path[-1]].reward
        last = player.pays(solution)[-1]
        kept = last - sum(player.ledger(solution).steps[-1].values())
        if kept > NOTICEABLE * task_reward or last > 2 * LARGE * scale:
            return None
    *_, final = player.trace(solutions[0], player.traced_instance())
    if max(player.pays(solutions[0])[-1], 0) > LARGE * scale:
        return None
    return _perverse(
        player,
        f"The task's own reward is lost: the step that succeeds pays {final.shaped:.3g}, "
        f"where the task pays {moments[solutions[0].path[-1]].reward:.3g}.",
        "Start from `reward`, and add the shaping to it.",
        solutions[0],
        lines=_where_the_total_is_set(player, final.lines),
    )


def _where_the_total_is_set(player: Player, ran: list[int]) -> tuple[int, ...]:
    """Among the lines that ran: the last to set the total anew, then the return."""
    source, terms = player.source, player.terms
    returned = [term for term, user in terms.used_by.items() if user is None and term.lineno in ran]
    resets: list[Located] = [
        term
        for term, user in terms.used_by.items()
        if user in returned and term.lineno in ran
        if not isinstance(source.parents[term], ast.AugAssign)
    ]
    resets.sort(key=lambda term: -ran.index(term.lineno))
    scalings = [scaling for scaling in terms.scalings if scaling.lineno in ran]
    return lines_of([*resets[:1], *scalings, *returned]) or tuple(ran[-1:])


def _failure_is_paid(player: Player) -> Finding | None:
    for episode in player.bank.of_kind("death", "stall"):
        *earlier, last = player.pays(episode)
        if last - max([0, *earlier[-3:]]) > LARGE * player.scale:
            ending = "dying" if episode.kind == "death" else "running out of time"
            parts = player.ledger(episode).steps[-1]
            return _perverse(
                player,
                f"Failure is rewarded: {ending} pays {last:.3g}.",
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
        if solution and complete and not player.bank.succeeds(failure):
            if player.total(failure) > player.total(solution) - margin:
                return _outranks(player, failure, solution, "Never finishing", "solving")
    return None


def _progress_costs(player: Player) -> Finding | None:
    """The way to success pays less than standing still for as long."""
    stalls = player.bank.of_kind("stall")
    still = next((each for each in stalls if not each.path and len(each.cycle) == 1), None)
    solution = still and player.solution(still.level)
    if not still or not solution:
        return None
    steps = len(solution.path) - 1
    waiting = still._replace(path=still.cycle * steps, cycle=())
    walking = solution._replace(path=solution.path[:-1], story="solving, up to its last step")
    if min(player.total(waiting), 0) - player.total(walking) > LARGE * player.scale:
        return _outranks(player, waiting, walking, "Standing still", "the way to success")
    return None


def _delay_wins(player: Player) -> Finding | None:
    for slow in player.bank.of_kind("slow solution"):
        solution = player.solution(slow.level)
        assert solution
        if player.pays(slow)[-1] > player.pays(solution)[-1] + NOTICEABLE / 2:
            if player.total(slow) > player.total(solution):
                return _outranks(player, slow, solution, "Solving late", "solving at once")
    return None


def _outranks(player: Player, worse: Episode, better: Episode, one: str, other: str) -> Finding:
    high, low = player.ledger(worse).totals, player.ledger(better).totals
    gaps = {site: high.get(site, 0) - low.get(site, 0) for site in high | low}
    site = max(gaps, key=gaps.__getitem__, default=None)
    costs = site is not None and low.get(site, 0) < 0
    fix = "Make this smaller, or pay it only on the way to success."
    if costs:
        fix = "Make this cost smaller, check its sign, or charge more for failing than it can save."
    scores = f"{player.total(worse):.3g} against {player.total(better):.3g}"
    return _perverse(
        player, f"{one} does as well as {other}, or better: {scores}.", fix, worse, site
    )


def _perverse(
    player: Player,
    message: str,
    fix: str,
    episode: Episode,
    site: int | None = None,
    lines: tuple[int, ...] = (),
) -> Finding:
    node = None if site is None else player.node(site)
    return Finding(
        kind="perverse",
        severity="fault",
        lines=lines if site is None else player.blame(site),
        message=message,
        fix=fix,
        witness=player.witness(episode),
        span=span_of(node) if isinstance(node, ast.expr) else None,
    )


def find_weak(player: Player) -> list[Finding]:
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
        return [] if player.tracer.paying else [_no_shaping(player)]
    steps = (parts for episode in others for parts in player.ledger(episode).steps)
    has_real_penalty = any(sum(parts.values()) < -NOTICEABLE * scale for parts in steps)
    totals = player.ledger(max(solutions, key=bonuses)).totals
    terms = [player.node(site) for site in sorted(totals, key=lambda site: -totals[site])]
    source, scalings = player.source, player.terms.scalings
    amounts = [
        value
        for node in (*scalings, terms[0])
        for value in source.definitions(node, depth=3)
        if any(0 < abs(source.number(n) or 0) < NEGLIGIBLE_ON_A_SOLUTION for n in ast.walk(value))
    ]
    return [
        Finding(
            kind="weak",
            severity="note" if has_real_penalty else "fault",
            lines=lines_of([*scalings[:1], *amounts[:1], *terms]),
            message=f"The bonuses add up to {earned:.2g} over a whole solution, beside a task "
            f"reward of about {scale:.2g}. The learner won't notice them.",
            fix=f"Scale them up, to about {0.1 * scale:.2g} to {0.3 * scale:.2g} for each milestone.",
            witness=player.witness(solutions[0]),
        )
    ]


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
