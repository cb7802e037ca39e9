"""Welch tests between conditions, corrected within each family."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from rewardlab.sessions.experiments.reporting import statistics
from rewardlab.sessions.experiments.reporting.published import cited
from rewardlab.sessions.experiments.reporting.statistics import Interval, spread
from rewardlab.sessions.experiments.reporting.study import Study

Wanted = tuple[str, str, str, str | None]
"""A task, a condition and its baseline as the suite names them, and the designer."""


@dataclass(frozen=True)
class Comparison:
    family: str
    task: str
    condition: str
    baseline: str
    published_p: str | None
    """Corrected, and as printed."""
    provisional: bool
    """Some of its cells are pending."""
    untested: str = ""
    """Why it has no p-value."""
    difference: float | None = None
    interval: Interval | None = None
    d: float | None = None
    p: float | None = None
    corrected_p: float | None = None


def compare(study: Study) -> list[Comparison]:
    return [
        each
        for family, tests in _families(study)
        for each in corrected([_comparison(study, family, test) for test in tests])
    ]


def corrected(family: Sequence[Comparison]) -> list[Comparison]:
    values = statistics.holm([each.p for each in family])
    return [replace(each, corrected_p=p) for each, p in zip(family, values, strict=True)]


def _families(study: Study) -> Iterator[tuple[str, list[Wanted]]]:
    declared: dict[str, tuple[tuple[str, str, str], ...]] = {}
    for _, manifest in study.runs:
        for name, tests in manifest.suite.families.items():
            if tests not in declared.values():
                declared[f"{name} of {manifest.name}" if name in declared else name] = tests
    for name, tests in declared.items():
        for model in study.models or (None,):
            family = f"{name} ({model})" if len(study.models) > 1 else name
            yield family, [(*test, model) for test in tests]
    for task, (first, *others) in () if declared else study.by_task.items():
        wanted: list[Wanted] = []
        for group in others:
            # Against the first condition by the same designer, unless it is that one.
            model = first.model if group.name == first.name else group.model or first.model
            wanted.append((task, group.label, first.name, model))
        yield task, wanted


def _comparison(study: Study, family: str, wanted: Wanted) -> Comparison:
    task, condition, baseline, model = wanted
    one, other = study.find(task, condition, model), study.find(task, baseline, model)
    names = [task, one.name if one else condition, baseline]
    published = (p for each in cited(study).values() for *test, p in each.tests if test == names)
    result = Comparison(
        family,
        task,
        one.label if one else condition,
        other.label if other else baseline,
        next(published, None),
        provisional=any(each and each.count("pending") for each in (one, other)),
    )
    if not (one and other and (a := spread(one.samples)) and (b := spread(other.samples))):
        failed = any(each and each.count("failed") == len(each.scored) for each in (one, other))
        return replace(result, untested="all failed" if failed else "not run")
    p = statistics.welch(a, b)
    return replace(
        result,
        untested="" if p is not None else "n = 1" if min(a.n, b.n) < 2 else "no variance",
        difference=a.mean - b.mean,
        interval=statistics.difference_interval(one.samples, other.samples),
        d=statistics.cohens_d(a, b),
        p=p,
    )
