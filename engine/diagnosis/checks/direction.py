"""Terms that pull the wrong way, though no poor episode in the bank wins by them."""

from collections.abc import Iterator, Sequence
from statistics import fmean

from rewardlab.engine.diagnosis.bank import Episode
from rewardlab.engine.diagnosis.checks.contests import Contest
from rewardlab.engine.diagnosis.checks.pay import (
    TURN_IT_ROUND,
    amounts,
    blamed,
    gaps,
    opposes_the_task,
    success_unpaid,
    task_reward_lost,
)
from rewardlab.engine.diagnosis.report import Finding
from rewardlab.engine.diagnosis.tracing.player import Player
from rewardlab.engine.text import figure

SWAMPED = 0.08
"""Of how much the task's own reward tells moving from standing."""


def find_misdirected(player: Player, held: Sequence[Contest]) -> list[Finding]:
    """The first only."""
    checks = (_paid_for_the_end, _finish_unpaid, _points_away, _pays_backwards, _swamped)
    found = (finding for check in checks if held for finding in check(player, held))
    return [finding] if (finding := next(found, None)) else []


def _paid_for_the_end(player: Player, held: Sequence[Contest]) -> Iterator[Finding]:
    """A fixed amount on the last step: paid for failing, or charged for succeeding."""
    bank = player.bank
    died = [c.bad for c in held if bank.moments[c.bad.path[-1]].terminated][:3]
    timed_out = [c.bad for c in held if len(c.bad.path) == bank.task.max_steps][:3]
    # With no success signal, an early end may only be a slow finish.
    is_failure = bank.task.has_success or not bank.success_ends
    endings = [(1, died, "pays {:.3g} for failing")] if is_failure else []
    if bank.success_ends:
        endings.append((1, timed_out, "pays {:.3g} for running out of time"))
        endings.append((-1, bank.of_kind("solution")[:3], "charges {:.3g} for finishing"))
    for sign, episodes, what in endings:
        last = player.ledger(episodes[0]).steps[-1] if episodes else {}
        for site, amount in last.items() if sign * sum(last.values()) > 0 else ():
            paid = [amounts(player, each, site) for each in episodes]
            if sign * amount > 0 and all(p[-1] == amount and not any(p[:-1]) for p in paid):
                fix = "An episode ends on failure and on success. Test which of them it was."
                yield blamed(
                    player, "perverse", site, what.format(abs(amount)) + ".", fix, episodes[0]
                )


def _finish_unpaid(player: Player, held: Sequence[Contest]) -> Iterator[Finding]:
    """The task pays at the finish, the reward doesn't, and stopping short loses next to nothing."""
    bank, (bad, good, lead) = player.bank, held[0]
    own, pays = bank.moments[good.path[-1]].reward, player.pays(good)
    if bank.success_ends and own > bank.stake / 2 and len(pays) > 1:
        kept = pays[-1] - sum(player.ledger(good).steps[-1].values())
        stands_out = pays[-1] > 2 * max(map(abs, pays[-4:-1]))
        if kept < 0.1 * own and not stands_out and -lead < 0.25 * abs(sum(pays)):
            yield task_reward_lost(player, success_unpaid(player, good), bad, good)


def _points_away(player: Player, held: Sequence[Contest]) -> Iterator[Finding]:
    """The shaping as a whole favours a poor episode, by a term that measures progress backwards."""
    bank, solutions = player.bank, player.bank.of_kind("solution")[:6]
    if not (bank.task.has_success or bank.success_ends):
        return
    poor = [each.bad for each in held if each.bad.kind in ("still", "walk")][:6]
    for site in player.ledger(solutions[0]).totals if poor else ():
        totals = [player.ledger(each).totals.get(site, 0) for each in solutions]
        wandering = [amount for each in poor for amount in amounts(player, each, site)]
        gains, losses = ([a for a in wandering if sign * a > 0] for sign in (1, -1))
        # Paid back on the way out again, as progress is and a cost is not.
        is_progress = player.source.reads(player.node(site), "state") and (
            sum(gains) > -0.3 * sum(losses)
        )
        charged = is_progress and max(totals) < 0 and -fmean(totals) > 2 * fmean(gains)
        level = next((each for each in poor if each.level == solutions[0].level), poor[0])
        favours = sum(gaps(player, level, solutions[0]).values()) > 0
        if charged or (favours and opposes_the_task(player, site, (level, solutions[0]))):
            message = f"pays more the worse things go, and {figure(fmean(totals))} for solving."
            yield blamed(player, "perverse", site, message, TURN_IT_ROUND, solutions[0])


def _pays_backwards(player: Player, held: Sequence[Contest]) -> Iterator[Finding]:
    bank = player.bank
    if bank.task.family != "locomotion":
        return

    def speed(episode: Episode) -> float:
        return fmean(bank.moments[index].info["x_velocity"] for index in episode.path)

    still, good = bank.of_kind("still")[0], max(bank.of_kind("solution"), key=speed)
    back = min(bank.of_kind("detour", "death"), key=speed)
    ahead, behind, idle = (_rates(player, each) for each in (good, back, still))
    own = [fmean(player.pays(each)[:-1] or [0]) for each in (back, still)]
    for site, rate in behind.items() if speed(back) < -0.2 and own[0] > own[1] else ():
        forwards, backwards = ahead.get(site, 0) - idle.get(site, 0), rate - idle.get(site, 0)
        if rate > 0 and forwards > 0 and backwards / -speed(back) > 0.25 * forwards / speed(good):
            message = f"pays {figure(rate)} a step for moving backwards, as it does for forwards."
            yield blamed(player, "perverse", site, message, "Keep the velocity's sign.", back)


def _swamped(player: Player, held: Sequence[Contest]) -> Iterator[Finding]:
    """Where a fall ends the pay, standing is the safe way to earn nearly all of it."""
    bank = player.bank
    if bank.task.family != "locomotion" or not any(each.terminated for each in bank.moments):
        return
    still = bank.of_kind("still")[0]

    def edge(rate: float, idle: float) -> float:
        return rate / idle - 1 if idle > 0 else float("inf")

    def own(episode: Episode) -> float:
        return bank.own_return(episode) / len(episode.path)

    goods, idle = bank.of_kind("solution"), fmean(player.pays(still)[:-1])
    wanted = max(edge(own(each), own(still)) for each in goods)
    ahead, rates = _rates(player, max(goods, key=own)), _rates(player, still)
    given = max(edge(fmean(player.pays(each)[:-1]), idle) for each in goods)
    # Costs are left out, since a trained gait pays less of them than these do.
    gross = sum(max(0, rate - rates.get(site, 0)) for site, rate in ahead.items())
    site = max(rates, key=rates.__getitem__, default=None)
    if site is None or rates[site] < idle / 2 or not 0 < wanted < float("inf") or idle <= 0:
        return
    if max(given, gross / idle) < SWAMPED * wanted:
        message = (
            f"pays {figure(rates[site])} a step for standing still, and moving adds only "
            f"{max(given, 0):.0%} to that."
        )
        fix = "Make it smaller than what moving earns."
        yield blamed(player, "flooding", site, message, fix, still)


def _rates(player: Player, episode: Episode) -> dict[int, float]:
    """Each term's pay for a step, apart from the last."""
    steps = max(1, len(episode.path) - 1)
    sites = player.ledger(episode).totals
    return {site: sum(amounts(player, episode, site)[:-1]) / steps for site in sites}
