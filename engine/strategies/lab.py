"""What a strategy can ask for.

A strategy must read no clock and keep no state outside itself: to resume a session it is run
again, and the recorded outcomes are handed back. All that runs at once goes through `each`.
"""

from collections.abc import Awaitable, Callable, Iterable, Iterator
from typing import NamedTuple, Protocol, TypeVar

from rewardlab.engine.designers.interface import RewardRequest, Tried, best_first
from rewardlab.engine.designers.questions import Answer, Question
from rewardlab.engine.events import Note
from rewardlab.engine.outcomes import Revision, Training
from rewardlab.engine.pool.modules import Module, Pool, Steer
from rewardlab.engine.spec import Method

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


class Round(NamedTuple):
    number: int
    size: int
    """How many candidates it may have."""
    spent: float
    """The share of all planned candidates that came before it."""
    is_last: bool
    steers: tuple[tuple[Steer, Module], ...] = ()
    """What a person has done to the pool since the last round began."""


class Lab(Protocol):
    method: Method
    seed: int
    first_request: RewardRequest
    objection: str
    """Why `ask` last gave None."""

    def rounds(self) -> Iterator[Round]:
        """Until the rounds or the probes are spent or, where that ends a search, one solves."""

    async def each(
        self, work: Callable[["Lab", Item], Awaitable[Outcome]], items: Iterable[Item]
    ) -> list[Outcome]:
        """Do the work for all items at once, each in a lab of its own. Answers come in order."""

    async def ask(self, question: Question[Answer]) -> Answer | None:
        """None if the last retry was unusable too, or a cap left no room."""

    async def propose(self, request: RewardRequest) -> Revision:
        """A validated, checked and accepted revision, or one with a `failure`."""

    async def probe(self, revision: Revision) -> Tried:
        """A revision with a `failure` costs no probe, and comes back failed."""

    async def control(self) -> Training | None:
        """The same learner and budget as a probe, on the task's own reward."""

    async def starting_pool(self) -> Pool:
        """The user's saved modules that fit this task."""

    def record(self, note: Note) -> None:
        """Put something in the log for the person to see."""


async def attempt(lab: Lab, request: RewardRequest) -> Tried:
    return await lab.probe(await lab.propose(request))


def ranking(history: Iterable[Tried]) -> list[Revision]:
    """What most strategies return: those with a score, the best first."""
    return [tried.revision for tried in best_first(history)]
