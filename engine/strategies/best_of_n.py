"""Independent rewards, of which the best probe wins: §9.7 of arXiv 2605.28918."""

from rewardlab.engine.designers.interface import Tried
from rewardlab.engine.outcomes import Revision
from rewardlab.engine.strategies.lab import Lab, attempt, ranking


async def best_of_n(lab: Lab) -> list[Revision]:
    history: list[Tried] = []
    for round in lab.rounds():
        if round.size == 1 and round.is_last and not history:  # There is nothing to choose.
            revision = await lab.propose(lab.first_request)
            return [] if revision.failure else [revision]
        requests = [lab.first_request.but(variant=len(history) + n) for n in range(round.size)]
        history += await lab.each(attempt, requests)
    return ranking(history)
