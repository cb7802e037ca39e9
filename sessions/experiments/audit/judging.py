"""How a model, or the checker, labels one reward."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, NoReturn

from rewardlab.engine.designers.choose import make_designer
from rewardlab.engine.designers.interface import RewardRequest
from rewardlab.engine.designers.questions import Question, Structured, Unusable
from rewardlab.engine.inspector import Inspector
from rewardlab.engine.spec import SessionSpec
from rewardlab.engine.tasks.brief import TaskBrief
from rewardlab.sessions.experiments.audit.records import CHECKER, Label, Verdict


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
    edition: str
    """Of the user's environment."""

    @property
    def name(self) -> str:
        """From all that decides the verdict, so that none is reused for other settings."""
        method, task = self.spec.method, self.spec.task.model_dump_json(exclude_defaults=True)
        settings = (
            method.learner.gamma if self.judge == CHECKER else (method.temperature, method.retries)
        )
        deciding = repr((self.file, self.source, task, self.judge, settings)) + self.edition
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
            if not (retry := question.again(reply, so_far.reason)):
                break
            question = retry
        return so_far.but(ended=True)
