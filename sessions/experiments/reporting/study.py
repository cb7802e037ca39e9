"""The cells of one or more runs, grouped by task and condition."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from statistics import fmean
from typing import Any, Literal

from rewardlab.engine.errors import UsageError
from rewardlab.engine.spec import PresetName
from rewardlab.sessions.experiments.records import Cell, Manifest, Result, Run
from rewardlab.sessions.experiments.suite import Condition, Suite
from rewardlab.sessions.settings import laid_over
from rewardlab.sessions.wording import designer

Status = Literal["finished", "failed", "pending"]
_PREFERRED = {"finished": 2, "failed": 1, "pending": 0}


@dataclass(frozen=True)
class Entry:
    cell: Cell
    result: Result | None
    score: float | None
    """None unless it is a scored cell that has finished."""

    @property
    def status(self) -> Status:
        if not self.result:
            return "pending"
        unscored = self.cell.role == "scored" and self.score is None
        return "failed" if unscored else self.result.status

    @property
    def cause(self) -> str:
        if not self.result or self.status != "failed":
            return ""
        again = " (bench will try it again)" if self.result.passing else ""
        return (self.result.cause or "It ended with no score.") + again


@dataclass
class Group:
    """One task under one condition."""

    task: str
    label: str
    """The condition's name or, with several models, "name (model)"."""
    name: str
    model: str | None
    condition: Condition | None
    entries: list[Entry] = field(default_factory=list)

    @cached_property
    def scored(self) -> list[Entry]:
        return [each for each in self.entries if each.cell.role == "scored"]

    @cached_property
    def results(self) -> list[Result]:
        """Of the cells that have a score."""
        return [each.result for each in self.scored if each.result and each.score is not None]

    @cached_property
    def scores(self) -> list[float]:
        return [each.score for each in self.scored if each.score is not None]

    @cached_property
    def samples(self) -> list[float]:
        """What a test may take as independent: each design's mean, where there are several."""
        by_design = defaultdict(list)
        for each in self.scored:
            if each.score is not None:
                by_design[each.cell.design].append(each.score)
        return [*map(fmean, by_design.values())] if self.designs > 1 else self.scores

    @property
    def designs(self) -> int:
        return len({each.cell.design for each in self.scored})

    @property
    def has_success(self) -> bool:
        results = self.results or [each.result for each in self.entries if each.result]
        return all(result.has_success for result in results)

    @property
    def is_reference(self) -> bool:
        return self.condition is not None and self.condition.reward == "reference"

    @property
    def designer(self) -> str:
        if self.model:
            return designer(self.model)
        return "none (a model-written reference reward)" if self.is_reference else "none"

    def count(self, status: Status) -> int:
        return sum(each.status == status for each in self.scored)


@dataclass(frozen=True)
class Study:
    runs: list[tuple[Run, Manifest]]
    groups: dict[tuple[str, str], Group]
    """By task and label, in the suites' order."""
    preset: PresetName
    models: tuple[str, ...]
    changes: str
    """What `--set` changed."""

    @property
    def suites(self) -> list[Suite]:
        return [manifest.suite for _, manifest in self.runs]

    @cached_property
    def by_task(self) -> dict[str, list[Group]]:
        tasks = defaultdict(list)
        for group in self.groups.values():
            tasks[group.task].append(group)
        return dict(tasks)

    def find(self, task: str, name: str, model: str | None) -> Group | None:
        """A condition as the suite names it, with this designer if it has one."""
        return self.groups.get((task, f"{name} ({model})")) or self.groups.get((task, name))

    @property
    def provenance(self) -> str:
        """What every table and figure says of itself."""
        used = [group.model for group in self.groups.values() if group.model]
        audits = any(suite.labels for suite in self.suites)
        models = dict.fromkeys((*used, *(self.models if audits else ())))
        text = f"Designer: {', '.join(map(designer, models)) or 'none'}. Preset: {self.preset}"
        text += f", with --set {self.changes}." if self.changes else "."
        if names := sorted({group.name for group in self.groups.values() if group.is_reference}):
            which = f" ({', '.join(names)})" * (names != ["reference"])
            text += f" Our reference rewards{which} are model-written."
        return text


def read_study(folders: Sequence[Path]) -> Study:
    if not folders:
        raise UsageError("Give the --out folder of rewardlab bench.")
    distinct = {folder.resolve(): Run.existing(folder) for folder in folders}
    runs = [(run, run.manifest()) for run in distinct.values()]
    _check_agreement(runs)
    first = runs[0][1]
    groups: dict[tuple[str, str], Group] = {}
    entries: dict[object, Entry] = {}
    for run, manifest in runs:
        for cell in manifest.cells:
            entry = _entry(cell, run.outcome(cell), first.suite.preset)
            rival = entries.setdefault(cell.place, entry)
            if _PREFERRED[entry.status] > _PREFERRED[rival.status]:
                entries[cell.place] = entry
            if (cell.task, cell.condition) not in groups:
                groups[cell.task, cell.condition] = _group(cell, manifest)
    for entry in entries.values():
        group = groups[entry.cell.task, entry.cell.condition]
        group.entries.append(entry)
        group.model = group.model or (entry.result.model if entry.result else None)

    tasks = [task for _, m in runs for task in m.suite.tasks] + [task for task, _ in groups]
    names = [name for _, m in runs for name in m.suite.conditions]
    names += [group.name for group in groups.values()]
    ordered = sorted(groups.values(), key=lambda g: (tasks.index(g.task), names.index(g.name)))
    return Study(
        runs,
        {(group.task, group.label): group for group in ordered},
        first.suite.preset,
        next((manifest.models for _, manifest in runs if manifest.models), ()),
        " ".join(_assignments(first.set)),
    )


def _entry(cell: Cell, result: Result | None, preset: PresetName) -> Entry:
    counts = result and result.status == "finished" and cell.role == "scored"
    return Entry(cell, result, result.score(preset) if result and counts else None)


def _group(cell: Cell, manifest: Manifest) -> Group:
    label, conditions = cell.condition, manifest.suite.conditions
    for model in manifest.models:
        if label not in conditions and (name := label.removesuffix(f" ({model})")) in conditions:
            return Group(cell.task, label, name, model, conditions[name])
    condition = conditions.get(label)
    designed = condition and condition.strategy and manifest.models
    return Group(cell.task, label, label, manifest.models[0] if designed else None, condition)


def _check_agreement(runs: list[tuple[Run, Manifest]]) -> None:
    seen: dict[str, tuple[str, Run]] = {}
    for run, manifest in runs:
        for what, value in _terms(manifest):
            before, other = seen.setdefault(what, (value, run))
            if before != value:
                raise UsageError(
                    f"{other.folder} and {run.folder} differ in {what}: {before} against {value}. "
                    "Report on each alone."
                )


def _terms(manifest: Manifest) -> Iterator[tuple[str, str]]:
    """What runs must agree on, or a mean would mix two experiments."""
    suite = manifest.suite
    yield "preset", suite.preset
    yield "--set", " ".join(_assignments(manifest.set)) or "nothing"
    if manifest.models:
        yield "designer", ", ".join(sorted(manifest.models))
    for cell in {(each.task, each.condition): each for each in manifest.cells}.values():
        if condition := _group(cell, manifest).condition:
            meaning = condition.model_dump(exclude={"tasks", "seeds"}, exclude_defaults=True)
            meaning["set"] = laid_over(laid_over({}, suite.set), condition.set)
            meaning["task"] = suite.task | condition.task
            yield f"{cell.condition!r} on {cell.task}", " ".join(_assignments(meaning))


def _assignments(changes: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    for key, value in sorted(changes.items()):
        if isinstance(value, dict):
            yield from _assignments(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}={value if isinstance(value, str) else json.dumps(value)}"
