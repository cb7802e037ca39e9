"""From a suite and the user's choices to cells, each with the spec of its session."""

import hashlib
import os
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from rewardlab.engine.designers.model import PROVIDERS
from rewardlab.engine.errors import UsageError, first_problem
from rewardlab.engine.presets import method_for
from rewardlab.engine.reward.file import read_reward
from rewardlab.engine.reward.static import EMPTY_REWARD
from rewardlab.engine.spec import PresetName, SessionSpec
from rewardlab.engine.tasks.editions import edition
from rewardlab.engine.tasks.resolve import resolve_task
from rewardlab.engine.tasks.spec import Family, TaskSpec
from rewardlab.sessions.experiments.records import Cell, Manifest, Result
from rewardlab.sessions.experiments.suite import Condition, Suite, Table, find_suite, read_suite
from rewardlab.sessions.launch import family_for, spec_from
from rewardlab.sessions.settings import laid_over, valid_settings

REFERENCES = Path(__file__).with_name("references")
MOST_CELLS = 100_000
# A search's own full training would be thrown away, so it is as short as one can be.
_NO_TRAINING = {"full": {"amount": 1, "unit": "steps"}, "evaluation_episodes": 1}


@dataclass(frozen=True)
class Choices:
    """The options of `bench`. The settings file has no say, so that a run can be repeated."""

    tasks: Sequence[str] = ()
    conditions: Sequence[str] = ()
    seeds: int | None = None
    models: Sequence[str] = ()
    base_url: str | None = None
    preset: PresetName | None = None
    set: Mapping[str, Any] = field(default_factory=dict)

    def base_url_for(self, model: str) -> str | None:
        provider = PROVIDERS.get(model.partition(":")[0])
        return self.base_url if provider and provider.variables else None


@dataclass(frozen=True)
class Planned:
    cell: Cell
    spec: SessionSpec
    edition: str
    """Of the user's environment, when the cell was planned."""
    searches: tuple[str, ...] = ()
    """The sessions whose best winner is its reward. `settled` then gives its spec."""

    def settled(self, found: Sequence[Result]) -> "Planned":
        # After an outage, the best of the other searches would be a smaller experiment.
        found = [each for each in found if each.passing] or found
        winners = [each for each in found if each.status == "finished"]
        if not winners:
            cause = f"Its search found no reward. {found[0].cause}"
            return Planned(self.cell.but(cause=cause), self.spec, self.edition)
        best = max(winners, key=lambda each: each.winning_probe or (float("-inf"),))
        return Planned(self.cell, self.spec.but(reward=best.reward_source), self.edition).named()

    def named(self) -> "Planned":
        """A session is named for all that decides its result, so none is reused after a change."""
        deciding = self.spec.model_dump_json(exclude={"base_url"}, exclude_defaults=True)
        digest = hashlib.sha256((deciding + self.edition).encode()).hexdigest()[:12]
        cell = self.cell.but(session=f"{_slug(self.cell.task)}-{self.cell.seed}-{digest}")
        return Planned(cell, self.spec, self.edition)


@dataclass(frozen=True)
class Plan:
    manifest: Manifest
    """Without its cells."""
    cells: list[Planned]
    path: Path
    """The suite's file."""


def plan(name: str, choices: Choices) -> Plan:
    path = find_suite(name)
    suite = read_suite(path)
    suite = suite.but(preset=choices.preset or suite.preset)
    tasks = {each: task_in(path.parent, each) for each in suite.tasks}
    if len({task.name for task in tasks.values()}) < len(tasks):
        raise UsageError(f"{path} has two tasks of one name.")
    conditions = _chosen(suite, choices)
    names = [task.name for task in tasks.values()]
    wanted = {each if each in names else task_in(Path.cwd(), each).name for each in choices.tasks}
    if not suite.labels:
        require_tasks(wanted, names)
    if choices.seeds and choices.seeds > len(suite.seeds):
        raise UsageError(f"The suite has {len(suite.seeds)} seeds. For more, list them in a copy.")

    cells: list[Planned] = []
    for written, task in tasks.items():
        for label, (condition, model) in conditions.items():
            if task.name in (wanted or {task.name}) and written in (condition.tasks or tasks):
                cells += _Row(suite, choices, path.parent, task, label, condition, model).cells()
            if len(cells) > MOST_CELLS:
                raise UsageError(f"The suite has over {MOST_CELLS:,} cells. Run it in parts.")
    if not (cells or suite.labels):
        raise UsageError("None of those conditions applies to any of those tasks.")
    manifest = Manifest(
        name=path.stem,
        suite=_by_names(suite, {written: task.name for written, task in tasks.items()}),
        models=tuple(choices.models),
        set=laid_over({}, dict(choices.set)),
        version=version("rewardlab"),
    )
    # Seed by seed, so that a run that is cut short has some of everything.
    order = {seed: place for place, seed in enumerate(suite.seeds)}
    cells.sort(key=lambda each: (each.cell.role != "search", order.get(each.cell.seed, 0)))
    return Plan(manifest, cells, path)


def _chosen(suite: Suite, choices: Choices) -> dict[str, tuple[Condition, str]]:
    """With several models, each condition that needs a designer is run with each."""
    if strangers := [name for name in choices.conditions if name not in suite.conditions]:
        known = ", ".join(suite.conditions)
        raise UsageError(f"The suite has no condition {strangers[0]!r}. It has: {known}.")
    chosen = {}
    for name in choices.conditions or suite.conditions:
        condition = suite.conditions[name]
        if not condition.strategy:
            chosen[name] = condition, "rules"
        elif not choices.models:
            raise UsageError(
                f"The condition {name!r} needs a designer. Give --model: anthropic:NAME, "
                "openai:NAME, command:SHELL-COMMAND, or rules for the built-in program."
            )
        for model in choices.models if condition.strategy else ():
            chosen[f"{name} ({model})" if len(choices.models) > 1 else name] = condition, model
    return chosen


def require_tasks(wanted: set[str], known: Collection[str]) -> None:
    if strangers := wanted - {*known}:
        raise UsageError(f"The suite has no task {min(strangers)}. It has: {', '.join(known)}.")


def task_in(folder: Path, name: str, success: str | None = None) -> TaskSpec:
    is_file = name.lower().endswith(".toml") or ".py:" in name
    return resolve_task(str(placed(folder, name)) if is_file else name, success=success)


def changed(task: TaskSpec, changes: Table) -> TaskSpec:
    try:
        return TaskSpec.model_validate(task.model_dump() | changes)
    except ValidationError as error:
        raise UsageError(f"task.{first_problem(error)}.") from None


def placed(folder: Path, name: str) -> Path:
    return folder / os.path.expanduser(name)  # noqa: PTH111 (pathlib raises for an unknown user.)


def _by_names(suite: Suite, names: dict[str, str]) -> Suite:
    def name(task: str) -> str:
        return names.get(task) or resolve_task(task).name

    families = {
        family: tuple((name(task), *pair) for task, *pair in tests)
        for family, tests in suite.families.items()
    }
    conditions = {
        label: each.but(tasks=each.tasks and tuple(map(name, each.tasks)))
        for label, each in suite.conditions.items()
    }
    return suite.but(tasks=tuple(names.values()), families=families, conditions=conditions)


@dataclass(frozen=True)
class _Row:
    """One task under one condition."""

    suite: Suite
    choices: Choices
    folder: Path
    task: TaskSpec
    label: str
    condition: Condition
    model: str

    def cells(self) -> Iterator[Planned]:
        condition, most = self.condition, self.choices.seeds
        seeds, spec = (condition.seeds or self.suite.seeds)[:most], self._spec()
        cell = Cell(task=self.task.name, condition=self.label, seed=0)
        code = edition(spec.task)
        if not condition.searches:
            for seed in seeds:
                yield Planned(cell.but(seed=seed), spec.but(seed=seed), code).named()
            return
        if condition.searches > len(self.suite.seeds):
            raise UsageError(f"{self.label} has more `searches` than the suite has seeds.")
        search = self._spec(_NO_TRAINING)
        unprobed = search.strategy == "one-shot" or (
            search.strategy == "diagnostic" and search.method.winner == "last"
        )
        if unprobed and condition.keep == "best" and condition.searches > 1:
            raise UsageError(f'{self.label} has no probes to rank its winners. Give keep = "each".')
        searches = {
            seed: Planned(cell.but(seed=seed, role="search"), search.but(seed=seed), code).named()
            for seed in self.suite.seeds[: condition.searches][
                : most if condition.keep == "each" else None
            ]
        }
        yield from searches.values()
        as_it_stands = condition.but(strategy=None, reward="none", probes=None)
        spec = replace(self, condition=as_it_stands, model="rules")._spec()
        found = {seed: each.cell.session or "" for seed, each in searches.items()}
        for design in found if condition.keep == "each" else (None,):
            sources = (*found.values(),) if design is None else (found[design],)
            for seed in seeds:
                yield Planned(
                    cell.but(seed=seed, design=design), spec.but(seed=seed), code, sources
                )

    def _spec(self, last_changes: dict[str, Any] | None = None) -> SessionSpec:
        suite, condition = self.suite, self.condition
        changes: dict[str, Any] = {}
        for layer in (suite.set, condition.set, dict(self.choices.set), last_changes or {}):
            changes = laid_over(changes, layer)
        if not condition.strategy:  # Whatever is set for searches, this is none.
            changes |= {"rounds": 0, "candidates": 1, "first_candidates": 1, "checker": "off"}
        task = changed(self.task, suite.task | condition.task)
        settings = valid_settings(
            self.label,
            model=self.model,
            base_url=self.choices.base_url_for(self.model),
            strategy=condition.strategy or "one-shot",
            preset=suite.preset,
            checker=condition.checker,
            max_probes=condition.probes,
            method=changes,
        )
        family = _family(task.model_dump_json())
        try:
            spec = spec_from(settings, task, family, reward=self._reward(), auto=True)
        except UsageError as error:
            raise UsageError(f"{self.label}: {error}") from None
        method = spec.method
        if condition.extended and not last_changes:
            if method.full.unit != method.probe.unit:
                raise UsageError(f"{self.label}: to be extended, its budgets need the same unit.")
            extra = method_for(suite.preset, task, family).rounds * method.probe.amount
            method = method.but(full=method.full.but(amount=method.full.amount + extra))
        # A suite has `none` for comparison, so only a prompt that quotes the control needs it.
        quoted = spec.strategy == "diagnostic" and method.feedback == "evidence"
        return spec.but(method=method.but(control=quoted))

    def _reward(self) -> str | None:
        name = self.condition.reward
        if name is None or name == "none":
            return name and EMPTY_REWARD
        if name != "reference":
            return read_reward(placed(self.folder, name.replace("{task}", self.stem)))
        if not (path := REFERENCES / f"{self.stem}.py").exists():
            raise UsageError(f"{self.task.name} has no reference reward. Give `reward` a file.")
        return read_reward(path)

    @property
    def stem(self) -> str:
        return _slug(re.sub(r"-v\d+$", "", self.task.name)).replace("-", "_")


@cache
def _family(task: str) -> Family:
    return family_for(TaskSpec.model_validate_json(task))


def _slug(name: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", name.lower()))[:60]
