"""The keyless designer: an ordinary program, not a language model.

It pays for what a task's interface offers (milestones, distances, new places), revises the amounts
from a probe's evidence, and mends the lines that the checker blames.
"""

import re
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

from rewardlab.engine.designers.interface import Prompt, Reply, RewardRequest, Tried, best_first
from rewardlab.engine.designers.questions import Question, spelled
from rewardlab.engine.designers.rules_numbers import NEW_CELL
from rewardlab.engine.designers.rules_repair import repair
from rewardlab.engine.designers.rules_reward import (
    amounts_in,
    label_of,
    with_amounts,
    write_reward,
)
from rewardlab.engine.outcomes import Training

Amounts = dict[str, float]
Move = tuple[str, Amounts]
"""A reason, and the factor for each amount that changes."""

WORDS = "stronger, weaker, more exploration, less exploration"
NOTABLE_SHARE = 0.1


class RulesDesigner:
    def prompt(self, request: RewardRequest | Question[Any]) -> None:
        return None

    async def reply(
        self,
        request: RewardRequest | Question[Any],
        on_text: Callable[[str], None],
        prompt: Prompt | None = None,
    ) -> Reply:
        if isinstance(request, Question):
            text = spelled(request.keyless())
        else:
            reason, source = design(request)
            text = f"{reason}\n\n```python\n{source}```\n"
        on_text(text)
        return Reply(text=text)


def design(request: RewardRequest) -> tuple[str, str]:
    best = min(best_first(request.history), key=lambda tried: tried.has_fault, default=None)
    if request.template != "reward":  # The strategy has chosen what to build on.
        best = request.parent
    sent_back = request.draft if request.draft and not request.draft.failure else None
    base = sent_back or (best and best.revision)
    if not base:
        source = write_reward(request.task)
        usual = f"On top of the task's own reward: {', '.join(amounts_in(source))}."
        moves = [("", {}), *_blind_moves(amounts_in(source))]
        reason, source = _untried(source, moves, set(), request.variant) or ("", source)
        return f"{usual} {reason}".rstrip(), source
    subject = sent_back or (request.parent and request.parent.revision)
    amounts = amounts_in(base.source)
    # A person's words come first, where there are amounts for them to act on.
    if subject and not (sent_back and amounts and not request.repair):
        done, mended = repair(subject.source, request.findings, "event_text" in request.task.info)
        if done:
            return " ".join([f"From r{subject.id}.", *done]), mended
        if sent_back and request.repair:
            return "These rules can't mend that. Edit it, or use a model.", sent_back.source
    if best and best.has_fault and not sent_back:
        reason = f"These rules can't mend r{base.id}, so this is a reward of their own."
        fresh = write_reward(request.task)
        if all(past.revision.source != fresh for past in request.history):
            return reason, fresh
    if not amounts:
        reason = f"r{base.id} stays as it is, with these rules' bonuses on top."
        return reason, write_reward(request.task, on_top_of=base.source)

    moves = list(_from_words(request.instructions[-1], amounts)) if sent_back else []
    preface = f"These rules read only the words: {WORDS}. " if sent_back and not moves else ""
    if request.approach == "crossover":
        moves += _towards(request.relatives, amounts)
    if best:
        moves += moves_from_evidence(best.probe, amounts)
    tried = {base.source, *(past.revision.source for past in request.history)}
    skipped = 0 if sent_back or request.approach == "crossover" else request.variant
    if found := _untried(base.source, [*moves, *_blind_moves(amounts)], tried, skipped):
        return f"{preface}From r{base.id}. {found[0]}", found[1]
    return f"Every change to r{base.id} that these rules know has been tried.", base.source


def _untried(
    source: str, moves: list[Move], tried: set[str], skipped: int
) -> tuple[str, str] | None:
    """Candidates of one round each skip a different number of moves."""
    amounts, found = amounts_in(source), dict[str, str]()
    for reason, factors in moves:
        changed = {label: amounts[label] * factors[label] for label in factors if label in amounts}
        found.setdefault(with_amounts(source, changed), reason)
    fresh = [(reason, source) for source, reason in found.items() if source not in tried]
    return fresh[skipped % len(fresh)] if fresh else None


def _blind_moves(amounts: Amounts) -> Iterator[Move]:
    yield "Trying more exploration.", {NEW_CELL: 2}
    yield "Trying less exploration.", {NEW_CELL: 0.5}
    for factor in (0.5, 2, 0.25, 4):
        yield "Trying every amount rescaled.", dict.fromkeys(amounts, factor)
    for factor in (2, 0.5, 4, 0.25):
        for label in amounts:
            yield f'Trying "{label}" at {factor:g} times its size.', {label: factor}


def _towards(relatives: tuple[Tried, ...], amounts: Amounts) -> Iterator[Move]:
    for other in relatives:
        theirs = amounts_in(other.revision.source)
        halfway = {name: (1 + theirs.get(name, x) / x) / 2 for name, x in amounts.items() if x}
        yield f"Each amount is halfway to r{other.revision.id}'s.", halfway


def _from_words(words: str, amounts: Amounts) -> Iterator[Move]:
    bonuses = [label for label in amounts if label != NEW_CELL]
    meanings: dict[str, Amounts] = {
        "stronger": dict.fromkeys(bonuses or amounts, 2),
        "weaker": dict.fromkeys(bonuses or amounts, 0.5),
        "more exploration": {NEW_CELL: 2},
        "less exploration": {NEW_CELL: 0.5},
    }
    if found := [word for word in meanings if re.search(rf"\b{word}\b", words, re.IGNORECASE)]:
        factors = {label: x for word in found for label, x in meanings[word].items()}
        yield f"As asked: {', '.join(found)}.", factors


def moves_from_evidence(probe: Training, amounts: Amounts) -> Iterator[Move]:
    assert probe.last
    fired = {trigger.name for trigger in probe.triggers if trigger.state == "fired"}
    if "reward hacking" in fired:
        yield "Shaping outweighs the task, so it is halved.", dict.fromkeys(amounts, 0.5)
    if "return declining" in fired:
        yield "The task's return falls, so the shaping is halved.", dict.fromkeys(amounts, 0.5)
    if len(probe.last.funnel) < 2 and NEW_CELL not in amounts:  # No stage to point to.
        yield "Trying every amount doubled.", dict.fromkeys(amounts, 2)
    if not probe.last.funnel:
        return
    for detour, share in probe.last.detours.items():
        if share > NOTABLE_SHARE and amounts.get(detour, 0) < 0:
            yield f"{share:.0%} of episodes {detour}, so that costs more.", {detour: 2}
    stages = pairwise([("", 1.0), *probe.last.funnel.items()])
    lost, stage = max((before - after, stage) for (_, before), (stage, after) in stages)
    label = label_of(stage) if label_of(stage) in amounts else NEW_CELL
    yield f'{lost:.0%} of episodes stall just before "{stage}", so "{label}" pays more.', {label: 2}
