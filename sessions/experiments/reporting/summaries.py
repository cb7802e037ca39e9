"""What each task and condition scored and spent."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import fmean

from rewardlab.engine.tasks.catalog import TASKS
from rewardlab.sessions.experiments.records import Result
from rewardlab.sessions.experiments.reporting import statistics
from rewardlab.sessions.experiments.reporting.published import Figure, figure_for
from rewardlab.sessions.experiments.reporting.statistics import Interval, Spread, spread
from rewardlab.sessions.experiments.reporting.study import Group, Study

THRESHOLD = 0.8  # Table 16.
WINDOW = 100


@dataclass(frozen=True)
class Spending:
    probes: int
    steps: int
    seconds: float
    model_calls: int
    tokens: int


@dataclass(frozen=True)
class Summary:
    task: str
    condition: str
    designer: str
    has_success: bool
    score: Spread | None
    interval: Interval | None
    failed: int
    pending: int
    last_step: Spread | None
    any_step: Spread | None
    """The two readings of success in evaluation, on tasks where they can part."""
    episodes_to_80: Spread | None
    """Over the runs that got there."""
    spending: Spending
    published: Figure | None


@dataclass(frozen=True)
class Normalised:
    condition: str
    tasks: dict[str, float | None]
    average: float | None
    """Over the tasks that have a score."""
    reversed_on: list[str]
    """Where sparse beat human, so that a better reward scores lower."""


def summarise(study: Study) -> list[Summary]:
    return [_summary(study, group) for group in study.groups.values()]


def _summary(study: Study, group: Group) -> Summary:
    trained = [each.trained for each in group.results if each.trained]
    both = trained if _has_two_readings(study, group.task) else []
    episodes = map(episodes_to_threshold, group.results if group.has_success else ())
    return Summary(
        task=group.task,
        condition=group.label,
        designer=group.designer,
        has_success=group.has_success,
        score=spread(group.scores),
        interval=statistics.mean_interval(group.samples),
        failed=group.count("failed"),
        pending=group.count("pending"),
        last_step=spread([r for each in both if (r := each.success_rate) is not None]),
        any_step=spread([r for each in both if (r := each.any_step_success_rate) is not None]),
        episodes_to_80=spread([each for each in episodes if each is not None]),
        spending=_spending(group),
        published=figure_for(study, group),
    )


def _has_two_readings(study: Study, task: str) -> bool:
    if (entry := TASKS.get(task)) and entry.family == "reaching":
        return True
    runs = (result.trained for group in study.by_task[task] for result in group.results)
    return any(run and run.any_step_success_rate not in (None, run.success_rate) for run in runs)


def episodes_to_threshold(result: Result) -> int | None:
    """A lucky first few episodes don't count: the window must have filled."""
    fewest = min(WINDOW, result.curve[-1].episodes) if result.curve else 0
    reached = (m.episodes for m in result.curve if m.fitness >= THRESHOLD and m.episodes >= fewest)
    return next(reached, None)


def _spending(group: Group) -> Spending:
    """Searches and failures count. A session that cells share was run once."""
    results = {e.cell.session: e.result for e in group.entries if e.result}.values()
    return Spending(
        probes=sum(each.probes for each in results),
        steps=sum(each.steps for each in results),
        seconds=sum(each.seconds for each in results),
        model_calls=sum(each.model_calls for each in results),
        tokens=sum(each.tokens for each in results),
    )


def normalise(study: Study) -> list[Normalised]:
    if not (anchors := next((s.normalise for s in study.suites if s.normalise), None)):
        return []
    scores: dict[str, dict[str, float | None]] = defaultdict(dict)
    reversed_on = defaultdict(list)
    for group in study.groups.values():
        if group.name in anchors:
            continue
        scores[group.label][group.task] = None
        three = [group, *(study.find(group.task, name, group.model) for name in anchors)]
        if len(means := [fmean(each.scores) for each in three if each and each.scores]) == 3:
            raw, sparse, human = means
            scores[group.label][group.task] = statistics.normalised(raw, sparse, human)
            if human < sparse:
                reversed_on[group.label].append(group.task)
    rows = []
    for label, tasks in scores.items():
        known = [score for score in tasks.values() if score is not None]
        rows.append(Normalised(label, tasks, fmean(known) if known else None, reversed_on[label]))
    return rows
