"""Says what a check tried, and what it couldn't."""

from collections import Counter
from collections.abc import Iterator

from rewardlab.engine.diagnosis.bank import Bank
from rewardlab.engine.diagnosis.checks.contests import can_rank
from rewardlab.engine.diagnosis.report import Coverage

_DEMOS = "Give episodes of your own with --demos FILE"
_SORTS = {
    "solutions": ("solution", "slow solution"),
    "deaths": ("death",),
    "walks": ("walk", "tour", "fiddling"),
    "loops": ("loop", "long loop", "stall"),
    "scripted episodes": ("still", "detour", "boundary"),
}


def bank_coverage(bank: Bank, steps: int) -> Coverage:
    kinds = Counter(episode.kind for episode in bank.episodes)
    counts = {name: sum(kinds[kind] for kind in each) for name, each in _SORTS.items()}
    renamed = (
        {} if bank.task.has_success else {"solutions": "good episodes", "deaths": "early ends"}
    )
    *most, last = (
        f"{count} {renamed.get(name, name).removesuffix('s' * (count == 1))}"
        for name, count in counts.items()
        if count
    )
    tried = f"Tried {', '.join(most)}{' and ' * bool(most)}{last}: {steps:,} steps."
    return Coverage(summary=" ".join([tried, *_gaps(bank)]), conclusive=can_rank(bank))


def policy_coverage(bank: Bank, played: int, solved: int) -> Coverage:
    if not bank.vocabulary.repeatable:
        summary = "The environment ignores its seed, so the policy's episodes can't be replayed."
        return Coverage(summary=f"{summary} The result is inconclusive.", conclusive=False)
    summary = f"Tried {played} of the trained policy's episodes"
    summary += f"; {solved} succeeded." if bank.task.has_success else "."
    if not (conclusive := bool(solved or bank.of_kind("solution"))):
        summary += f" With no solved episode to compare, the result is inconclusive. {_DEMOS}."
    return Coverage(summary=summary, conclusive=conclusive)


def _gaps(bank: Bank) -> Iterator[str]:
    task, solutions = bank.task, bank.of_kind("solution")
    if not can_rank(bank):
        lacking = "No solved episode was" if task.has_success else "No clearly good episode was"
        yield (
            f"{lacking} at hand, so the result is inconclusive: only crashes and misuse of the "
            f"interface were sought. {_DEMOS}."
        )
    elif not task.has_success:
        best = max(solutions, key=bank.own_return)
        yield (
            f"Not covered: play better than a task return of {bank.own_return(best):.4g} in "
            f"{len(best.path):,} steps. {_DEMOS} to cover it."
        )
    elif not bank.has_loops:
        yield "Not covered: exploits that these scripts don't act out."
    if not bank.vocabulary.repeatable:
        yield "The environment ignores its seed, so plans and replays don't hold on it."
