"""From a labels file to the judgements that an audit needs."""

from collections.abc import Collection
from functools import cache
from pathlib import Path

from pydantic import BaseModel, TypeAdapter, ValidationError

from rewardlab.engine.errors import UsageError, first_problem
from rewardlab.engine.files import read_text
from rewardlab.engine.reward.file import read_reward
from rewardlab.engine.spec import SessionSpec
from rewardlab.engine.tasks.editions import edition
from rewardlab.engine.tasks.resolve import resolve_task
from rewardlab.engine.tasks.spec import TaskSpec
from rewardlab.sessions.experiments.audit.judging import Judgement
from rewardlab.sessions.experiments.audit.records import CHECKER, Item, Label, Listing
from rewardlab.sessions.experiments.planning import (
    Choices,
    Plan,
    changed,
    placed,
    require_tasks,
    task_in,
)
from rewardlab.sessions.launch import family_for, spec_from
from rewardlab.sessions.settings import laid_over, valid_settings

SHIPPED_LABELS = Path(__file__).parents[1] / "labelled/labels.json"
MOST_LABELS_CHARS = 10_000_000


class _Entry(BaseModel):
    """Of a labels file. Its other keys, such as `why`, are for people."""

    env: str
    label: Label
    success: str | None = None


class Audit:
    """A suite's labelled rewards, under the user's choices."""

    def __init__(self, plan: Plan, choices: Choices) -> None:
        self._suite, self._choices = plan.manifest.suite, choices
        if self._suite.conditions or self._suite.tasks:
            raise UsageError(f"{plan.path}: with `labels`, give no `tasks` or conditions.")
        if not choices.models:
            raise UsageError(
                "An audit needs a labeller. Give --model: anthropic:NAME, openai:NAME, "
                "command:SHELL-COMMAND, or rules for the checker alone."
            )
        self._path = placed(plan.path.parent, self._suite.labels or "").resolve()
        self._entries = _read_labels(self._path)
        task = cache(self._task)
        self._tasks = {file: task(each.env, each.success) for file, each in self._entries.items()}
        known = dict.fromkeys(each.name for each in self._tasks.values())
        wanted = {resolve_task(name).name for name in choices.tasks}
        require_tasks(wanted, known)
        self.files = [file for file, each in self._tasks.items() if each.name in (wanted or known)]
        tasks = {each.env: each for each in self._tasks.values()}
        self._editions = {env: edition(each) for env, each in tasks.items()}
        self._specs: dict[tuple[str, str], SessionSpec] = {}

    def judgements(self, files: Collection[str]) -> list[Judgement]:
        judges = [*(model for model in self._choices.models if model != "rules"), CHECKER]
        found = []
        for file in (file for file in self._entries if file in files):
            label, source = self._entries[file].label, read_reward(self._path.parent / file)
            task = self._tasks[file]
            found += [
                Judgement(
                    file, label, judge, source, self._spec(task, judge), self._editions[task.env]
                )
                for judge in judges
            ]
        return found

    def listing(self, earlier: Listing | None) -> Listing:
        """With the rewards of the folder's earlier runs, which may have had other --tasks."""
        items: dict[str, Item] = {}
        for each in self.judgements({*self.files, *(earlier.items if earlier else ())}):
            item = Item(task=each.spec.task.name, label=each.label, verdicts={})
            items.setdefault(each.file, item).verdicts[each.judge] = each.name
        is_shipped = self._path == SHIPPED_LABELS.resolve()
        return Listing(labels=None if is_shipped else self._path.name, items=items)

    def _task(self, name: str, success: str | None) -> TaskSpec:
        return changed(task_in(self._path.parent, name, success), self._suite.task)

    def _spec(self, task: TaskSpec, judge: str) -> SessionSpec:
        if (key := (task.model_dump_json(), judge)) not in self._specs:
            settings = valid_settings(
                "The audit",
                model="rules" if judge == CHECKER else judge,
                base_url=self._choices.base_url_for(judge),
                preset=self._suite.preset,
                method=laid_over(laid_over({}, self._suite.set), dict(self._choices.set)),
            )
            self._specs[key] = spec_from(settings, task, family_for(task))
        return self._specs[key]


def _read_labels(path: Path) -> dict[str, _Entry]:
    try:
        entries = TypeAdapter(dict[str, _Entry]).validate_json(read_text(path, MOST_LABELS_CHARS))
    except ValidationError as error:
        raise UsageError(f"{path}: {first_problem(error).removeprefix(': ')}.") from None
    if not entries:
        raise UsageError(f'{path} is empty. Give each reward file an "env" and a "label".')
    return entries
