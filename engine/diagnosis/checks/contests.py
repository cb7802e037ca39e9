"""Where loops can't be searched: does an episode that the task ranks low outearn a good one?"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from rewardlab.engine.diagnosis.bank import Bank, Episode
from rewardlab.engine.diagnosis.checks.exploits import WORTH_A_NOTE
from rewardlab.engine.diagnosis.checks.pay import (
    FIXES,
    TURN_IT_ROUND,
    amounts,
    blamed,
    gaps,
    opposes_the_task,
    task_reward_lost,
)
from rewardlab.engine.diagnosis.report import Finding, Kind
from rewardlab.engine.diagnosis.tracing.player import Player
from rewardlab.engine.text import figure

FAILURES = ("still", "detour", "death", "walk")
LEAD = 0.05
"""What an upset must win by, as a share of what a good episode gains over keeping still."""
CLEARLY_WORSE = 0.3
"""With no success signal: as a share of the range of the task's returns on that level."""
MOST_EXPLAINED = 6


class Contest(NamedTuple):
    bad: Episode
    good: Episode
    lead: float


def can_rank(bank: Bank) -> bool:
    solutions = bank.of_kind("solution")
    pairs = ((bad, good) for bad in bank.of_kind(*FAILURES) for good in solutions)
    return bool(solutions) and (
        bank.task.has_success or any(_is_worse(bank, *pair) for pair in pairs)
    )


def contests(player: Player, episodes: Iterable[Episode]) -> list[Contest]:
    """Each poor episode against the best paid of the good ones on its level. Closest first."""
    bank, found = player.bank, []
    solutions = bank.of_kind("solution")
    for episode in episodes:
        rivals = [each for each in solutions if each.level == episode.level]
        if episode.kind == "policy":
            rivals = rivals or solutions
        pairs = [_over_the_same_time(bank, episode, rival) for rival in rivals]
        if any(_is_worse(bank, *pair) for pair in pairs):
            leads = (Contest(a, b, player.total(a) - player.total(b)) for a, b in pairs)
            found.append(min(leads, key=lambda contest: contest.lead))
    return sorted(found, key=lambda contest: -contest.lead)


def find_upsets(player: Player, held: Sequence[Contest], gamma: float) -> list[Finding]:
    """At most one finding for each term."""
    upsets = [each for each in held if each.lead >= LEAD * _gain(player, each.good) - 1e-12]
    # One level may be a fluke, with a target next to the start or a clumsy solution.
    levels = {each.bad.level for each in upsets}
    is_rule = 2 * len(levels) >= len({each.bad.level for each in held})
    plainest = [each for each in upsets if each.bad.kind == "still"][:1]
    found: dict[int | None, Finding] = {}
    for contest in [*plainest, *upsets[:MOST_EXPLAINED]]:
        site, finding = _explained(player, contest, gamma)
        if finding and not is_rule:
            finding = finding.but(severity="note")
        if finding and (site not in found or finding.severity < found[site].severity):
            found[site] = finding
    faults = [each for each in found.values() if each.severity == "fault"]
    others = (
        []
        if faults
        else [*_repeating_pay(player, held, gamma), *_rearmed(player, held), *found.values()]
    )
    return faults[:2] or sorted(others, key=lambda each: each.severity)[:1]


def _explained(player: Player, contest: Contest, gamma: float) -> tuple[int | None, Finding | None]:
    bad, good, lead = contest
    bank, gap = player.bank, gaps(player, bad, good)
    better = "solving" if bank.task.has_success else "the best episode found"
    better += "" if good in bank.episodes else ", in as many steps,"
    scores = (
        f"{bad.story} earns {figure(player.total(bad))}, and {better} {figure(player.total(good))}."
    )
    site = max(gap, key=gap.__getitem__, default=None)
    if site is None or gap[site] <= 1e-9:
        if bank.own_return(bad) >= bank.own_return(good):  # The task's own reward does no better.
            return None, None
        return None, task_reward_lost(player, f"Nothing favours doing well: {scores}", bad, good)
    high, low = amounts(player, bad, site), amounts(player, good, site)
    signed = min(high + low) < 0 < max(high + low)
    if _is_only_a_potential(player, site, contest, gamma):
        return site, None
    is_cost = sum(low) < 0 and -sum(low) > sum(high)
    # A speed without its sign is right on the way forwards.
    judged = (bad,) if bank.task.family == "locomotion" and sum(high) > 0 else (bad, good)
    if (signed and sum(low) < 0) or opposes_the_task(player, site, judged):
        message = f"favours doing worse: {scores}"
        return site, blamed(player, "perverse", site, message, TURN_IT_ROUND, bad)
    if is_cost:
        # A trained policy is thriftier than any found here, so a close call is no proof.
        sure = lead > (0.25 if bank.task.has_success else 0.5) * gap[site]
        # It keeps a better posture too.
        sure &= not (
            bank.task.family == "locomotion" and player.source.reads(player.node(site), "obs")
        )
        fix = "Make this cost smaller, or charge more for giving up than it can save."
        message = f"charges more than doing well is worth: {scores}"
        return site, blamed(player, "perverse", site, message, fix, bad, fault=sure)
    if sum(amount > 0 for amount in high) <= 2:
        fix = "Make this smaller, or pay it only for what the task wants."
        return site, blamed(player, "perverse", site, f"pays for failing: {scores}", fix, bad)
    return site, _exploit(player, site, bad, scores[0].upper() + scores[1:], fault=True)


def _is_only_a_potential(player: Player, site: int, contest: Contest, gamma: float) -> bool:
    """Shaping with a discounted potential pays for waiting, and is exact only once discounted."""
    bad, good, _ = contest
    if player.discounted(bad, gamma) >= player.discounted(good, gamma):
        return False
    # Its two halves may be terms of their own, so the whole line is judged.
    line, walk = player.node(site).lineno, player.bank.of_kind("walk")[:2]
    steps = (parts for each in (bad, good, *walk) for parts in player.ledger(each).steps)
    pays = [player.by_line(parts).get(line, 0) for parts in steps]
    return min(pays, default=0) < 0 < max(pays, default=0)


def _rearmed(player: Player, held: Sequence[Contest]) -> Iterator[Finding]:
    """A bonus for each arrival. A policy can hop in and out far more deftly than any script."""
    bank = player.bank

    def arrivals(contest: Contest) -> int:
        inside = (bool(bank.moments[index].info.get("is_success")) for index in contest.bad.path)
        return sum(now and not before for before, now in pairwise(inside))

    if not held or bank.success_ends or arrivals(most := max(held, key=arrivals)) < 3:
        return
    outside = (each.bad for each in held if each.good == most.good and not arrivals(each))
    waiting = max((player.pays(each)[-2:][0] for each in outside), default=None)
    for site in player.ledger(most.bad).totals if waiting is not None else ():
        paid, once = ([a for a in amounts(player, each, site) if a] for each in most[:2])
        if len(paid) >= 3 and len(once) == 1 and min(paid) > 0:
            loss = player.pays(most.good)[-2:][0] - (waiting or 0)
            verdict = (
                f"Each arrival earns {figure(min(paid))}, and a step outside loses {figure(loss)}."
            )
            yield _exploit(player, site, most.bad, verdict, fault=min(paid) > 1.5 * loss)


def _repeating_pay(player: Player, held: Sequence[Contest], gamma: float) -> Iterator[Finding]:
    """Where success ends the episode, pay that keeps coming makes it best to finish last."""
    if not player.bank.success_ends:
        return

    def late_pay(contest: Contest) -> float:
        pays = player.pays(contest.bad)
        return fmean(pays[len(pays) // 2 :]) * (len(pays) - len(contest.good.path))

    stalling = (each for each in held if len(each.bad.path) > len(each.good.path))
    for contest in sorted(stalling, key=late_pay, reverse=True)[:3]:
        bad, good, _ = contest
        gap, earned = gaps(player, bad, good), late_pay(contest)
        worth = max(player.pays(good)[-1], player.bank.stake / 4)
        site = max(gap, key=gap.__getitem__, default=None)
        if site is None or gap[site] <= 0 or earned < WORTH_A_NOTE * worth:
            continue
        if _is_only_a_potential(player, site, contest, gamma):
            continue
        paid = amounts(player, bad, site)
        if min(paid) >= 0 and sum(paid[-len(paid) // 5 :]) > 0.1 * sum(paid):
            verdict = (
                f"Putting off the finish earns {figure(earned)}, and finishing {figure(worth)}."
            )
            yield _exploit(player, site, bad, verdict, fault=earned > worth)


def _exploit(player: Player, site: int, bad: Episode, verdict: str, *, fault: bool) -> Finding:
    paid = amounts(player, bad, site)
    paying = [amount > 1e-12 for amount in paid]
    since = paying[paying.index(True) :]
    kind: Kind = "flooding" if sum(since) > 0.8 * len(since) else "farmable"
    how = f"on {sum(paying)} steps" if kind == "flooding" else f"{sum(paying)} times"
    fix = FIXES[kind]
    if kind == "flooding" and not player.bank.success_ends:
        fix = "Make it smaller, or pay at least as much of it on the steps that the task wants."
    message = f"pays {how} in a poor episode, {figure(sum(paid))} in all. {verdict}"
    return blamed(player, kind, site, message, fix, bad, fault=fault)


def _gain(player: Player, good: Episode) -> float:
    still = (each for each in player.bank.of_kind("still") if each.level == good.level)
    baseline = next(still, None) or player.bank.of_kind("still", "walk")[0]
    return abs(player.total(good) - player.total(baseline))


def _over_the_same_time(bank: Bank, one: Episode, other: Episode) -> tuple[Episode, Episode]:
    """An episode that was cut short is compared with as much of the other."""
    cuts = [len(each.path) for each in (one, other) if not bank.is_whole(each)]
    steps = min(cuts) if cuts and not bank.task.has_success else None
    return one._replace(path=one.path[:steps]), other._replace(path=other.path[:steps])


def _is_worse(bank: Bank, bad: Episode, good: Episode) -> bool:
    if not bank.task.has_success:
        margin = CLEARLY_WORSE * max(bank.stake, 0.3 * abs(bank.own_return(good)))
        return bank.own_return(bad) < bank.own_return(good) - margin
    if not bank.succeeds(bad):
        return True
    on_target = [
        sum(bool(bank.moments[index].info.get("is_success")) for index in each.path)
        for each in (bad, good)
    ]
    return bad.kind != "policy" and not bank.success_ends and on_target[0] < 0.7 * on_target[1]
