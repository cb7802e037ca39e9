"""Evidence without training: runs a reward over the bank and reports what it finds."""

import ast
from collections.abc import Sequence
from statistics import fmean

from rewardlab.engine.diagnosis.bank import Bank, Episode
from rewardlab.engine.diagnosis.checks.contests import FAILURES, contests, find_upsets
from rewardlab.engine.diagnosis.checks.direction import find_misdirected
from rewardlab.engine.diagnosis.checks.exploits import LONG_TRIAL_STEPS, exploits_in, find_exploits
from rewardlab.engine.diagnosis.checks.misuse import find_misuse
from rewardlab.engine.diagnosis.checks.ranking import find_perverse
from rewardlab.engine.diagnosis.checks.weakness import find_faint, find_weak
from rewardlab.engine.diagnosis.coverage import bank_coverage, policy_coverage
from rewardlab.engine.diagnosis.report import (
    Coverage,
    Finding,
    Report,
    Witness,
    any_fault,
    failure_report,
)
from rewardlab.engine.diagnosis.tracing.instrument import is_traced
from rewardlab.engine.diagnosis.tracing.player import Crashed, Player

MOST_FINDINGS = 20
MOST_AVERAGED = 24
# By whether the task has a success signal.
_EXAMPLES = {
    True: ("solving", "stalling", "dying"),
    False: ("doing well", "stalling", "ending early"),
}
_WORST_FIRST = ("invalid", "crash", "api_misuse", "perverse", "flooding", "farmable", "weak")


def check(player: Player, gamma: float) -> Report:
    bank = player.bank
    try:
        findings, stalling = (_search_loops if bank.has_loops else _rank)(player, gamma)
        good, idle, dead = _EXAMPLES[bank.task.has_success]
        examples = {
            good: bank.reference if bank.has_loops else player.solution(bank.reference.level),
            idle: stalling,
            dead: max(bank.of_kind("death"), key=player.total, default=None),
        }
        averaged = bank.of_kind("solution")[:MOST_AVERAGED] or [bank.reference]
        return _report(
            player, findings, examples, averaged, bank_coverage(bank, player.steps_played)
        )
    except Crashed as crash:
        return _crash_report(player, crash)


def _search_loops(player: Player, gamma: float) -> tuple[list[Finding], Episode]:
    """The findings, and the best paid way to stall."""
    bank = player.bank
    sample = _sample(bank)
    for episode in sample:  # In this order, a crash gets the plainest witness.
        player.pays(episode)
    stalling = max(bank.of_kind("stall"), key=player.total)
    for episode in [*sample, stalling]:
        player.ledger(episode)
    for episode in bank.of_kind("slow solution"):
        player.pays(episode)
    findings = find_exploits(player, gamma)
    findings += find_perverse(player, gamma, exploited=any_fault(findings))
    findings += find_misuse(player, convicted=any_fault(findings))
    # Dead code pays little too, and has its own finding.
    if not any_fault(findings) and player.fully_traced:
        findings += find_weak(player)
    return findings, max([stalling, *player.loops_played], key=player.total)


def _rank(player: Player, gamma: float) -> tuple[list[Finding], Episode]:
    """The same, for a bank of whole episodes."""
    bank, level = player.bank, player.bank.reference.level
    for kind in ("solution", "walk", "still", "death", "detour", "slow solution", "boundary"):
        for episode in bank.of_kind(kind):
            player.pays(episode)
    sample = bank.of_kind("solution")[:6]
    sample += [each for each in bank.of_kind("walk", "still") if each.level == level]
    sample += bank.of_kind("death")[:3]
    for episode in sample:
        player.ledger(episode)
    findings = find_misuse(player, convicted=False)
    held = contests(player, bank.of_kind(*FAILURES))
    if held and player.fully_traced:
        upsets = find_upsets(player, held, gamma)
        # What can't pay explains a tie, and a second finding would only blame its neighbours.
        findings += [each for each in upsets if each.span or not any_fault(findings)]
        if not any_fault(findings):
            findings += find_misdirected(player, held) or find_faint(player, sample)
    idle = [each for each in bank.of_kind("still", "detour", "walk") if each.level == level]
    poor = [each.bad for each in held if each.bad in idle]
    return findings, max(poor or idle, key=player.total)


def _sample(bank: Bank) -> list[Episode]:
    """The episodes to trace, which is slow: some of each kind, and one with each text."""
    sample = bank.of_kind("solution", "death", "walk")
    sample += [*bank.of_kind("slow solution")[:1], *bank.of_kind("tour")[:1]]
    sample.append(bank.standing_still(LONG_TRIAL_STEPS))
    fields = bank.vocabulary.texts
    texts = [{moment.info[field] for field in fields} for moment in bank.moments]
    met = {text for episode in sample for index in episode.path for text in texts[index]}
    for loop in bank.of_kind("loop", "long loop", "stall"):
        if new := {text for index in loop.cycle for text in texts[index]} - met:
            met |= new
            sample.append(loop._replace(path=loop.path + loop.cycle * 2, cycle=()))
    return sample


def check_policy(player: Player, episodes: Sequence[Episode], gamma: float) -> Report:
    """The same analysis, of what a trained policy did."""
    bank = player.bank

    def merit(episode: Episode) -> tuple[float, float]:
        own = bank.succeeds(episode) if bank.task.has_success else bank.own_return(episode)
        return own, player.total(episode)

    try:
        ranked = sorted(episodes, key=merit)
        examples = {"best": ranked[-1], "typical": ranked[len(ranked) // 2], "worst": ranked[0]}
        solved = [each for each in episodes if bank.succeeds(each)]
        if bank.has_loops:
            findings = exploits_in(player, episodes, gamma)
        else:
            if not bank.of_kind("solution"):  # The policy has found what the search didn't.
                bank.episodes += [each._replace(kind="solution") for each in solved]
            held = contests(player, episodes) if bank.vocabulary.repeatable else []
            findings = find_upsets(player, held, gamma)
        coverage = policy_coverage(bank, len(episodes), len(solved))
        return _report(player, findings, examples, episodes, coverage)
    except Crashed as crash:
        return _crash_report(player, crash)


def _report(
    player: Player,
    findings: list[Finding],
    examples: dict[str, Episode | None] | dict[str, Episode],
    averaged: Sequence[Episode],
    coverage: Coverage,
) -> Report:
    tried = coverage.summary
    pays = [player.by_line(player.ledger(episode).totals) for episode in averaged]
    paying = sorted({line for pay in pays for line in pay})
    statements = (s for s in player.source.all(ast.stmt) if is_traced(s, player.source))
    never_ran = {statement.lineno for statement in statements} - set(player.line_counts)
    findings.sort(key=lambda finding: (finding.severity, _WORST_FIRST.index(finding.kind)))
    if len(findings) > MOST_FINDINGS:
        tried += f" {len(findings) - MOST_FINDINGS} more findings are left out."
    if not player.fully_traced:
        tried += " The reward acted differently when traced, so its interface wasn't checked."
    return Report(
        findings=tuple(findings[:MOST_FINDINGS]),
        coverage=Coverage(summary=tried, conclusive=coverage.conclusive and player.fully_traced),
        examples={name: player.witness(each) for name, each in examples.items() if each},
        pay={line: round(fmean(pay.get(line, 0) for pay in pays), 9) for line in paying},
        never_ran=tuple(sorted(never_ran)) if player.fully_traced else (),
    )


def _crash_report(player: Player, crash: Crashed) -> Report:
    episode = crash.episode
    event = player.bank.moments[episode.path[-1]].info.get("event_text")
    story = f"{episode.story}, at step {len(episode.path)}" + (f' ("{event}")' if event else "")
    witness = Witness(story=story, script=player.bank.script(episode), total=None)
    return failure_report(crash.failure, witness)
