"""Eureka (Ma et al., 2024): each round samples many rewards from the last round's best."""

from rewardlab.engine.designers.interface import Tried, best_first
from rewardlab.engine.outcomes import Revision
from rewardlab.engine.strategies.lab import Lab, attempt, ranking


async def eureka(lab: Lab) -> list[Revision]:
    request = lab.first_request.but(template="eureka")
    history: list[Tried] = []
    for round in lab.rounds():
        samples = await lab.each(attempt, [request.but(variant=n) for n in range(round.size)])
        history += samples
        if ranked := best_first(samples):  # If all failed, the same prompt is sent again.
            request = request.but(parent=ranked[0], history=tuple(history))
    return ranking(history)
