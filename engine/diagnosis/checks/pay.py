"""What the checks of pay share: reading a term's amounts, and blaming it."""

from collections.abc import Iterable

import numpy as np

from rewardlab.engine.diagnosis.bank import Episode
from rewardlab.engine.diagnosis.report import Finding, Kind
from rewardlab.engine.diagnosis.tracing.player import Player
from rewardlab.engine.text import figure

TURN_IT_ROUND = "Check its sign, and the target that it measures from."
FIXES = {
    "flooding": "Pay for a change, not for a state: the gain over the best so far, or once an "
    "episode with a flag in `state`.",
    "farmable": "Pay it once an episode, with a flag in `state` that nothing clears, or take "
    "all of it back when the step is undone.",
}


def blamed(
    player: Player,
    kind: Kind,
    site: int,
    message: str,
    fix: str,
    episode: Episode,
    *,
    fault: bool = True,
) -> Finding:
    return Finding(
        kind=kind,
        severity="fault" if fault else "note",
        lines=player.blame(site),
        message=f"Line {player.node(site).lineno} {message}",
        fix=fix,
        witness=player.witness(episode),
        span=player.span(site),
    )


def amounts(player: Player, episode: Episode, site: int) -> list[float]:
    return [parts.get(site, 0.0) for parts in player.ledger(episode).steps]


def gaps(player: Player, one: Episode, other: Episode) -> dict[int, float]:
    high, low = player.ledger(one).totals, player.ledger(other).totals
    return {site: high.get(site, 0) - low.get(site, 0) for site in high | low}


def opposes_the_task(player: Player, site: int, episodes: Iterable[Episode]) -> bool:
    """Whether a term pays more, step by step, the worse things go."""
    bank, pays, goods = player.bank, list[float](), list[float]()
    for episode in episodes:
        paid = amounts(player, episode, site)
        moments = [bank.moments[index] for index in episode.path[: len(paid)]]
        pays += paid
        if bank.task.family == "reaching":
            goods += [-each.info["distance_to_target"] for each in moments]
        else:
            runs = bank.task.family == "locomotion"
            goods += [each.info["x_velocity"] if runs else each.reward for each in moments]
    # A flat bonus in the wrong place is a matter of where it pays, not of its sign.
    varies = len(set(pays)) > 5 and min(np.std(pays), np.std(goods)) > 1e-9
    return bool(varies and np.corrcoef(pays, goods)[0, 1] < -0.85)


def success_unpaid(player: Player, solution: Episode) -> str:
    paid, own = player.pays(solution)[-1], player.bank.moments[solution.path[-1]].reward
    return (
        f"The task's own reward is lost: the step that succeeds pays {figure(paid)}, "
        f"where the task pays {figure(own)}."
    )


def task_reward_lost(player: Player, message: str, bad: Episode, good: Episode) -> Finding:
    lost = Finding(
        kind="perverse",
        severity="fault",
        lines=player.where_the_total_is_set(good),
        message=message,
        fix="Start from `reward`, and add the shaping to it.",
        witness=player.witness(bad),
    )
    if not player.source.replaces:
        return lost
    fix = "This pool replaces the task's reward, so add a module that pays for doing the task."
    return lost.but(severity="note", lines=(), fix=fix)
