"""Diagnostic-driven refinement: Algorithm 1 of arXiv 2605.28918."""

from rewardlab.engine.designers.interface import Tried, best_first
from rewardlab.engine.outcomes import Revision
from rewardlab.engine.strategies.lab import Lab


async def diagnostic(lab: Lab) -> list[Revision]:
    method, request = lab.method, lab.first_request
    history: list[Tried] = []
    unprobed: list[Revision] = []

    for round in lab.rounds():
        if history:
            control = await lab.control()
            request = request.but(parent=history[-1], history=tuple(history), control=control)
        revision = await lab.propose(request)
        if revision.failure:
            if history:
                continue
            break
        if method.winner == "last" and round.is_last:  # As published, it is never probed.
            unprobed.append(revision)
            break
        history.append(await lab.probe(revision))

    ranked = best_first(history) if method.winner == "best" else history[::-1]
    return unprobed + [tried.revision for tried in ranked if not tried.probe.failure]
