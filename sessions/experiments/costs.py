"""The most that a plan can spend, for `--dry-run`."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import astuple, dataclass
from operator import add

from rewardlab.engine.pool.plans import MOST_AT_ONCE
from rewardlab.engine.spec import Budget, SessionSpec
from rewardlab.sessions.experiments.planning import Planned

TIME_LIMITS = {
    "MiniGrid-LavaGapS5-v0": 100,
    "MiniGrid-DoorKey-5x5-v0": 250,
    "MiniGrid-DoorKey-8x8-v0": 640,
    "MiniGrid-UnlockPickup-v0": 288,
    "MiniGrid-KeyCorridorS3R1-v0": 270,
    "MiniGrid-BlockedUnlockPickup-v0": 576,
    "MiniGrid-FourRooms-v0": 100,
    "MiniGrid-MultiRoom-N6-v0": 120,
    "MiniGrid-ObstructedMaze-2Dlh-v0": 576,
    "Reacher-v4": 50,
    "FetchReach-v4": 50,
    "HalfCheetah-v4": 1000,
    "Hopper-v4": 1000,
}
"""Of the paper's tasks. Asking a worker for a grid's would build its whole bank."""


@dataclass(frozen=True)
class Cost:
    cells: int = 0
    steps: int = 0
    """If nothing stops early, and every episode runs to its time limit."""
    model_calls: int = 0
    """If every reply is usable, and none goes back for repair."""

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(*map(add, astuple(self), astuple(other)))


def by_condition(cells: Iterable[Planned], time_limits: dict[str, int]) -> dict[str, Cost]:
    """A session that cells share is charged to the first."""
    costs: dict[str, Cost] = defaultdict(Cost)
    charged = set()
    for each in cells:
        is_new = each.cell.session is None or each.cell.session not in charged
        charged.add(each.cell.session)
        spec, limit = each.spec, time_limits.get(each.cell.task, 0)
        costs[each.cell.condition] += Cost(1, is_new * _steps(spec, limit), is_new * _calls(spec))
    return dict(costs)


def _candidates(spec: SessionSpec) -> int:
    planned = spec.method.first_candidates + spec.method.rounds * spec.method.candidates
    return min(planned, spec.caps.probes or planned)


def _steps(spec: SessionSpec, time_limit: int) -> int:
    method, probes = spec.method, _candidates(spec)

    def most(budget: Budget) -> int:
        update = method.learner.steps_per_update
        return (
            -(-budget.amount * (time_limit if budget.unit == "episodes" else 1) // update) * update
        )

    if spec.strategy == "diagnostic":
        probes -= method.winner == "last" and probes > method.rounds
    elif spec.strategy in ("one-shot", "best-of-n") and probes == 1:
        probes = 0
    return (probes + method.control) * most(method.probe) + most(method.full)


def _calls(spec: SessionSpec) -> int:
    candidates, mlref = _candidates(spec), spec.method.mlref
    if spec.model == "rules":
        return 0
    if spec.strategy == "mlref":  # A plan, its modules and their weights.
        reflections = (2 + spec.method.rounds) * mlref.reflection
        return reflections + candidates * (2 + MOST_AT_ONCE if mlref.pool else 1)
    return candidates * (2 if spec.strategy == "rf-agent" else 1) - bool(spec.reward)
