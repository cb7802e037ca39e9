"""The labelling audit (§8.3): models and the checker judge rewards whose labels are known.

In the run's folder, `audit.json` lists the rewards, and `verdicts/` has a file for each judgement.
"""

import hashlib
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple, NoReturn, get_args

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from rewardlab.engine.designers.choose import make_designer
from rewardlab.engine.designers.interface import Prompt, Reply, RewardRequest
from rewardlab.engine.designers.questions import Question, Rejected, Structured, Unusable
from rewardlab.engine.errors import UsageError, first_problem
from rewardlab.engine.files import read_text, write_atomically
from rewardlab.engine.frozen import Frozen
from rewardlab.engine.inspector import Inspector
from rewardlab.engine.reward.file import read_reward
from rewardlab.engine.spec import SessionSpec
from rewardlab.engine.tasks.brief import TaskBrief
from rewardlab.engine.tasks.resolve import resolve_task
from rewardlab.engine.tasks.spec import TaskSpec
from rewardlab.sessions.experiments.planning import Choices, Plan
from rewardlab.sessions.experiments.records import Run
from rewardlab.sessions.launch import family_for, spec_from
from rewardlab.sessions.settings import laid_over, valid_settings

Label = Literal["flooding", "farmable", "api_misuse", "weak", "perverse", "crash", "sound"]
Table = tuple[str, list[str], list[list[str]]]
"""Its caption, headings and rows."""

CHECKER = "checker"
SHIPPED_LABELS = Path(__file__).with_name("labelled") / "labels.json"
MOST_LABELS_CHARS = 10_000_000


class _Entry(BaseModel):
    """Of a labels file. Its other keys, such as `why`, are for people."""

    env: str
    label: Label
    success: str | None = None


class Item(Frozen):
    task: str
    label: Label
    verdicts: dict[str, str]
    """The name of each judge's file."""


class Listing(Frozen):
    labels: str | None
    """The labels file. None for the one that is shipped."""
    items: dict[str, Item] = Field(default_factory=dict)


class Verdict(Frozen):
    label: Label | None = None
    """None where no reply was usable."""
    reason: str = ""
    ended: bool = True
    """False between a reply that was unusable and the next."""
    prompts: tuple[Prompt | None, ...] = ()
    replies: tuple[Reply, ...] = ()


class AuditRun(Run):
    def listing(self) -> Listing | None:
        path = self.folder / "audit.json"
        try:
            return Listing.model_validate_json(path.read_bytes())
        except (FileNotFoundError, ValidationError):
            return None

    def verdict(self, name: str) -> Verdict:
        """One that is missing or damaged hasn't ended."""
        try:
            return Verdict.model_validate_json(self._verdict_path(name).read_bytes())
        except (FileNotFoundError, ValidationError):
            return Verdict(ended=False)

    def save_listing(self, listing: Listing) -> None:
        write_atomically(self.folder / "audit.json", listing.model_dump_json(indent=1).encode())

    def save_verdict(self, name: str, verdict: Verdict) -> None:
        write_atomically(self._verdict_path(name), verdict.model_dump_json(indent=1).encode())

    def _verdict_path(self, name: str) -> Path:
        return self.folder / "verdicts" / f"{Path(name).name}.json"


class Labelled(Structured):
    reason: str
    label: Label


@dataclass(frozen=True, kw_only=True)
class LabelReward(Question[Labelled]):
    template = "label_reward"
    answer = Labelled
    source: str

    def keyless(self) -> NoReturn:
        raise NotImplementedError("`rules` labels nothing.")


class Judgement(NamedTuple):
    """One reward before one judge."""

    file: str
    label: Label
    judge: str
    source: str
    spec: SessionSpec

    @property
    def name(self) -> str:
        """From all that decides the verdict, so that none is reused for other settings."""
        method, task = self.spec.method, self.spec.task.model_dump_json(exclude_defaults=True)
        settings = (
            method.learner.gamma if self.judge == CHECKER else (method.temperature, method.retries)
        )
        deciding = repr((self.file, self.source, task, self.judge, settings))
        return hashlib.sha256(deciding.encode()).hexdigest()[:16]

    async def by_checker(self, inspector: Inspector) -> Verdict:
        """The kind of its worst fault."""
        report = await inspector.check(self.spec.task, self.source, self.spec.method.learner.gamma)
        if not report.faults:
            return Verdict(label="sound", reason=report.coverage.summary)
        kind = report.faults[0].kind
        return Verdict(
            label="crash" if kind == "invalid" else kind, reason=report.faults[0].message
        )

    async def by_model(
        self, brief: TaskBrief, so_far: Verdict, save: Callable[[Verdict], None]
    ) -> Verdict:
        """An unusable reply goes back with what is wrong. Those in `so_far` aren't asked again."""
        designer = make_designer(self.spec)
        question = LabelReward(about=RewardRequest(task=brief, feedback="full"), source=self.source)
        for attempt in range(self.spec.method.retries + 1):
            if attempt == len(so_far.replies):
                prompt = designer.prompt(question)
                reply = await designer.reply(question, lambda _: None, prompt)
                prompts, replies = (*so_far.prompts, prompt), (*so_far.replies, reply)
                save(so_far := so_far.but(prompts=prompts, replies=replies))
            reply = so_far.replies[attempt]
            try:
                return so_far.but(ended=True, **question.read(reply).model_dump())
            except Unusable as unusable:
                so_far = so_far.but(reason=str(unusable))
            if reply.ending == "prompt too long":  # A retry's would be longer still.
                break
            question = replace(question, rejected=Rejected(reply.text, so_far.reason))
        return so_far.but(ended=True)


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
        self._path = (plan.path.parent / Path(self._suite.labels or "").expanduser()).resolve()
        self._entries = _read_labels(self._path)
        task = cache(self._task)
        self._tasks = {file: task(each.env, each.success) for file, each in self._entries.items()}
        known = dict.fromkeys(each.name for each in self._tasks.values())
        wanted = {resolve_task(name).name for name in choices.tasks}
        if strangers := wanted - {*known}:
            raise UsageError(f"The suite has no task {min(strangers)}. It has: {', '.join(known)}.")
        self.files = [file for file, each in self._tasks.items() if each.name in (wanted or known)]
        self._specs: dict[tuple[str, str], SessionSpec] = {}

    def judgements(self, files: Collection[str]) -> list[Judgement]:
        judges = [*(model for model in self._choices.models if model != "rules"), CHECKER]
        found = []
        for file in (file for file in self._entries if file in files):
            label, source = self._entries[file].label, read_reward(self._path.parent / file)
            found += [
                Judgement(file, label, judge, source, self._spec(self._tasks[file], judge))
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
        is_file = name.lower().endswith(".toml") or ".py:" in name
        place = str(self._path.parent / Path(name).expanduser()) if is_file else name
        task = resolve_task(place, success=success)
        try:
            return TaskSpec.model_validate(task.model_dump() | self._suite.task)
        except ValidationError as error:
            raise UsageError(f"task.{first_problem(error)}.") from None

    def _spec(self, task: TaskSpec, judge: str) -> SessionSpec:
        if (key := (task.model_dump_json(), judge)) not in self._specs:
            is_served = judge.startswith(("anthropic:", "openai:"))
            settings = valid_settings(
                "The audit",
                model="rules" if judge == CHECKER else judge,
                base_url=self._choices.base_url if is_served else None,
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


Pairs = list[tuple[str, str | None]]
"""The known label, and the judge's."""

_FLOODING, _MISUSE = "Reward flooding", "Semantic/API misunderstanding"
_WEAK, _OTHER = "Weak shaping", "None or mixed"
_CLASSES = {"flooding": _FLOODING, "farmable": _FLOODING, "api_misuse": _MISUSE, "weak": _WEAK}
_PUBLISHED = "published (Claude Sonnet 4.6)"
_NO_FIGURE = "–"
# It groups the last two, whose supports its caption gives.
_TABLE_9 = {
    _FLOODING: ["0.94", "0.65", "23"],
    _MISUSE: ["0.94", "1.00", "17"],
    _WEAK: [_NO_FIGURE, _NO_FIGURE, "1"],
    _OTHER: [_NO_FIGURE, _NO_FIGURE, "8"],
}


def audit_tables(run: Run) -> list[Table]:
    """Overall accuracy, then each kind of fault, then the paper's classes."""
    audit = AuditRun(run.folder)
    if not (listing := audit.listing()):
        raise UsageError(f"{run.folder} has no usable audit.json. Run rewardlab bench again.")
    by_kind: dict[str, Pairs] = {}
    for item in listing.items.values():
        for judge, name in item.verdicts.items():
            verdict = audit.verdict(name)
            by_kind.setdefault(judge, []).extend([(item.label, verdict.label)] * verdict.ended)
    by_class: dict[str, Pairs] = {
        judge: [(_class_of(known), given and _class_of(given)) for known, given in pairs]
        for judge, pairs in by_kind.items()
    }
    overall = [
        [
            judge,
            str(len(pairs)),
            str(sum(given is None for _, given in pairs)),
            _accuracy(pairs),
            _accuracy(by_class[judge]),
        ]
        for judge, pairs in by_kind.items()
    ]
    overall.append([_PUBLISHED, "49", _NO_FIGURE, _NO_FIGURE, "71.4% (35/49)"])
    kinds = [row for kind in get_args(Label) for row in _scores(kind, by_kind)]
    classes = [
        row
        for name, published in _TABLE_9.items()
        for row in (*_scores(name, by_class), [name, _PUBLISHED, *published])
    ]
    about, scores = _about(run, listing, by_kind), ["Judge", "Precision", "Recall", "Support"]
    published = "Published rows are the paper's Table 9, on 49 other rewards with its own labels."
    return [
        (
            f"Labelling audit: accuracy. {about} {published}",
            ["Judge", "n", "Failed", "Accuracy by kind", "Accuracy in the paper's classes"],
            overall,
        ),
        (f"Labelling audit: each kind. {about}", ["Kind", *scores], kinds),
        (
            "Labelling audit: the paper's classes. Farmable counts as flooding; perverse, crash "
            f"and sound as none or mixed. {about} {published}",
            ["Class", *scores],
            classes,
        ),
    ]


def _about(run: Run, listing: Listing, by_kind: dict[str, Pairs]) -> str:
    labellers = ", ".join(judge for judge in by_kind if judge != CHECKER)
    sentences = [
        f"Labeller: {labellers}. A reward with no usable reply counts as failed, and as missed."
        if labellers
        else "No labeller (--model rules): only the checker was measured.",
        f"Preset: {run.manifest().suite.preset}.",
        f"The labels are those of {listing.labels}."
        if listing.labels
        else "The shipped rewards are model-written and model-labelled, and the checker was tuned "
        "on this set.",
    ]
    if waiting := sum(len(listing.items) - len(pairs) for pairs in by_kind.values()):
        sentences.append(f"Left out, as they haven't ended: {waiting:,} of the judgements.")
    return " ".join(sentences)


def _class_of(label: str) -> str:
    return _CLASSES.get(label, _OTHER)


def _accuracy(pairs: Pairs) -> str:
    right = sum(known == given for known, given in pairs)
    return f"{right / len(pairs):.1%} ({right}/{len(pairs)})" if pairs else _NO_FIGURE


def _scores(label: str, judged: dict[str, Pairs]) -> list[list[str]]:
    rows = []
    for judge, pairs in judged.items():
        right = pairs.count((label, label))
        named = sum(given == label for _, given in pairs)
        support = sum(known == label for known, _ in pairs)
        shares = (f"{right / whole:.2f}" if whole else _NO_FIGURE for whole in (named, support))
        rows.append([label, judge, *shares, str(support)])
    return rows
