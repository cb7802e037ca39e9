"""Diagnostic-driven refinement: Algorithm 1 of arXiv 2605.28918."""

from rewardlab.engine.designers.interface import Tried
from rewardlab.engine.outcomes import Revision
from rewardlab.engine.strategies.lab import Lab, best_first


async def diagnostic(lab: Lab) -> list[Revision]:
    method, request = lab.method, lab.first_request
    history: list[Tried] = []
    unprobed: list[Revision] = []

    for rounds_left in range(method.rounds, -1, -1):
        if history:
            evidence = {"history": tuple(history), "control": await lab.control()}
            request = request.model_copy(update={"parent": history[-1], **evidence})
        [revision] = await lab.propose([request])
        if revision.failure:
            if history:
                continue
            break
        if method.winner == "last" and not rounds_left:  # As published, it is never probed.
            unprobed.append(revision)
            break
        [probe] = await lab.probe([revision])
        history.append(Tried(revision=revision, probe=probe))
        success = probe.last.success_rate if probe.last and not probe.failure else None
        if success is not None and success >= method.thresholds.solved:
            break

    ranked = best_first(history) if method.winner == "best" else history[::-1]
    return unprobed + [tried.revision for tried in ranked if not tried.probe.failure]
