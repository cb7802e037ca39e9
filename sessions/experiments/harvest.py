"""From a cell's session to its result."""

from rewardlab.sessions.experiments.records import Moment, Result
from rewardlab.sessions.state import SessionState
from rewardlab.sessions.summary import digest_of

MOST_MOMENTS = 200


def result_of(state: SessionState, passing: bool) -> Result:
    digest, final = digest_of(state), state.chosen
    best: dict[int, float] = {}
    for each in state.revisions:
        if (probe := state.probe_of(each.revision.id)) and probe.is_whole and probe.last:
            best[each.round] = max(probe.last.fitness, best.get(each.round, probe.last.fitness))
    won = state.probe_of(final.revision) if final and final.revision is not None else None
    curve = final.curve if final else []
    stride = -(-len(curve) // MOST_MOMENTS) or 1
    return Result(
        status="finished" if final else "failed",
        cause=digest.cause,
        passing=passing,
        has_success=state.task is None or state.task.has_success,
        model=state.spec.model if state.calls else None,
        model_calls=state.model_calls,
        tokens=state.tokens,
        probes=state.probes,
        steps=state.training_steps,
        seconds=sum(run.last.seconds for run in state.runs.values() if run.last and not run.twin),
        reward_source=digest.reward_source,
        winning_probe=(won.last.fitness, won.last.task_return) if won and won.last else None,
        trajectory=tuple(best.get(number) for number in range(max(best, default=-1) + 1)),
        trained=digest.trained,
        curve=tuple(Moment(p.steps, p.episodes, p.fitness) for p in curve[::-stride][::-1]),
    )
