"""The strategies by name, and how each spends a budget of probes."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

from rewardlab.engine.errors import UsageError

if TYPE_CHECKING:
    from rewardlab.engine.outcomes import Revision
    from rewardlab.engine.strategies.lab import Lab

FAST_PROBES = 12


class Size(NamedTuple):
    probes: int
    candidates: int | None
    """In a round. None puts them all in one."""


@dataclass(frozen=True)
class Strategy:
    file: str
    """A module here, with a function of the same name."""
    fast: Size
    paper: Size | None = None
    """Where it was published with another."""
    first_round: int | None = None
    """The most candidates that it may have."""
    one_at_a_time: bool = False

    @property
    def search(self) -> Callable[["Lab"], Awaitable[list["Revision"]]]:
        """It returns its candidates for full training, the winner first."""
        return getattr(import_module(f"{__package__}.{self.file}"), self.file)  # type: ignore[no-any-return]


STRATEGIES = {
    "diagnostic": Strategy("diagnostic", Size(4, 1), one_at_a_time=True),
    "one-shot": Strategy("best_of_n", Size(1, None), one_at_a_time=True),
    "best-of-n": Strategy("best_of_n", Size(FAST_PROBES, None), Size(3, None)),
    "eureka": Strategy("eureka", Size(FAST_PROBES, 4), Size(80, 16)),
    "rf-agent": Strategy("rf_agent", Size(FAST_PROBES, 4), Size(80, 8), first_round=6),
    "mlref": Strategy("mlref", Size(FAST_PROBES, 3), Size(27, 3)),
}


def strategy_named(name: str) -> Strategy:
    if name not in STRATEGIES:
        raise UsageError(f"No strategy {name!r}. There is: {', '.join(STRATEGIES)}.")
    return STRATEGIES[name]


def sized(
    name: str,
    preset: str,
    rounds: int | None = None,
    candidates: int | None = None,
    probes: int | None = None,
) -> tuple[dict[str, Any], int | None]:
    """Fields of `Method`, and the cap on probes. Rounds that aren't given spend the budget."""
    strategy = strategy_named(name)
    usual = strategy.fast if preset == "fast" else strategy.paper or strategy.fast
    budget = probes or usual.probes
    if strategy.one_at_a_time and (candidates or 1) > 1:
        raise UsageError(f"{name} has one candidate a round. For more, use best-of-n or eureka.")
    size = 1 if strategy.one_at_a_time else candidates or usual.candidates or budget
    first = min(size, strategy.first_round or size)
    if rounds is None:
        fills = usual.candidates or (probes and not strategy.one_at_a_time)
        rounds = max(0, -((first - budget) // size)) if fills else 0
        probes = probes or (budget if rounds and first + rounds * size > budget else None)
    method = {"rounds": rounds, "candidates": size, "first_candidates": first}
    # Of the published methods, only diagnostic refinement stops early.
    return method | {"stop_when_solved": preset == "fast" or name == "diagnostic"}, probes
