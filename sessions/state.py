"""A session as a fold over its records. Live view, attach, replay and `show` all use this."""

from dataclasses import dataclass, field
from typing import Literal

from rewardlab.engine import events as ev
from rewardlab.engine.designers.interface import CHARS_PER_TOKEN, Prompt, Reply
from rewardlab.engine.diagnosis.report import Finding, Report
from rewardlab.engine.diagnosis.triggers import diagnose
from rewardlab.engine.outcomes import Failure, Point, Revision, Training, Trigger
from rewardlab.engine.spec import Budget
from rewardlab.engine.tasks.brief import TaskBrief
from rewardlab.sessions.pool_state import PoolState

Status = Literal["finished", "running", "waiting", "interrupted", "failed"]


@dataclass
class Call:
    """One request to the designer."""

    prompt: Prompt | None
    text: str = ""
    """The reply so far."""
    reply: Reply | None = None
    topic: str = ""
    """Empty where it asks for a revision."""
    problem: str | None = None
    """Why the answer to a strategy's question was unusable."""

    @property
    def metered_tokens(self) -> int:
        """As reported or, failing that, estimated."""
        if not (self.prompt and self.reply):
            return 0
        asked = (
            self.reply.input_tokens or len(self.prompt.system + self.prompt.user) // CHARS_PER_TOKEN
        )
        return asked + (self.reply.output_tokens or len(self.reply.text) // CHARS_PER_TOKEN)


@dataclass
class Check:
    """One report, and which of its findings a person has dismissed."""

    key: str
    report: Report
    traces: str | None
    dismissed: set[int] = field(default_factory=set)

    @property
    def standing(self) -> tuple[Finding, ...]:
        findings = enumerate(self.report.findings)
        return tuple(finding for index, finding in findings if index not in self.dismissed)


@dataclass
class Run:
    """One training run, perhaps still going."""

    key: str
    purpose: ev.Purpose
    revision: int | None
    budget: Budget
    seed: int
    curve: list[Point] = field(default_factory=list)
    result: Training | None = None
    check: Check | None = None
    """Of what the trained policy did."""
    without: str = ""
    """The module that a knock-out lacks."""
    twin: str = ""
    """The key of the run that stands for this one, which trained nothing itself."""

    @property
    def last(self) -> Point | None:
        if self.result and self.result.last:
            return self.result.last
        return self.curve[-1] if self.curve else None

    @property
    def is_whole(self) -> bool:
        """It has ended, and neither failed nor was stopped."""
        return self.result is not None and self.result.ended in ("budget", "solved")

    @property
    def progress(self) -> float:
        """The share of the budget that is spent."""
        return self.budget.share_spent(self.last.steps, self.last.episodes) if self.last else 0.0


@dataclass
class RevisionState:
    revision: Revision
    call: Call | None
    check: Check | None = None
    """From before any training."""
    decision: ev.DecisionMade | None = None
    runs: list[Run] = field(default_factory=list)
    round: int = 0
    rated: ev.RevisionRated | None = None
    knockouts: dict[str, Run] = field(default_factory=dict)
    """By module. They aren't among `runs`."""

    @property
    def failure(self) -> Failure | None:
        """From validation or from training."""
        in_training = (run.result.failure for run in self.runs if run.result)
        return self.revision.failure or next(filter(None, in_training), None)


class SessionState:
    def __init__(self, started: ev.SessionStarted) -> None:
        self.spec = started.spec
        self.started = started.time
        self.auto = started.spec.auto
        self.task: TaskBrief | None = None
        self.calls: dict[str, Call] = {}
        self.revisions: list[RevisionState] = []
        self.runs: dict[str, Run] = {}
        self.checks: dict[str, Check] = {}
        self.open_reviews: list[int] = []
        self.rejected_edits: list[ev.EditRejected] = []
        self.reruns: dict[int | None, list[Run]] = {}
        """By revision, with None for the control. They are in `runs` too, and in no revision."""
        self.seeds_requested: dict[int | None, list[int]] = {}
        self.rounds: list[ev.RoundBegan] = []
        self.pool = PoolState()
        self.caps_reached: list[str] = []
        self.is_out_of_steps = False
        self.origin: ev.Forked | None = None
        self._inherited: set[str] = set()
        self.runner_left = False
        self.ended: ev.SessionEnded | None = None

    def apply(self, record: ev.Record) -> None:
        if type(record) is ev.PointReached:  # Nine in ten are, and each case below costs a test.
            self.runs[record.key].curve.append(record.point)
            return
        self.pool.apply(record)
        match record:
            case ev.TaskDescribed():
                self.task = record.brief
            case ev.PromptSent():
                self.calls[record.key] = Call(record.prompt, topic=record.topic)
            case ev.AnswerJudged():
                self.calls[record.key].problem = record.problem
            case ev.RoundBegan():
                self.rounds.append(record)
            case ev.RevisionRated():
                self.revisions[record.revision].rated = record
            case ev.TextStreamed() if not self.calls[record.key].reply:
                self.calls[record.key].text += record.text
            case ev.ReplyReceived():
                call = self.calls[record.key]
                call.reply, call.text = record.reply, record.reply.text
            case ev.RevisionProposed():
                call_made, round = self.calls.get(record.key), max(len(self.rounds) - 1, 0)
                self.revisions.append(RevisionState(record.revision, call_made, round=round))
            case ev.RevisionChecked():
                check = self.checks[record.key] = Check(record.key, record.report, record.traces)
                owner = self.runs[record.key] if record.trained else self.revisions[record.revision]
                owner.check = check
            case ev.FindingDismissed():
                dismissed = self.checks[record.check].dismissed
                (dismissed.add if record.dismissed else dismissed.discard)(record.index)
            case ev.ReviewOpened():
                self.open_reviews.append(record.revision)
            case ev.EditRejected():
                self.rejected_edits.append(record)
            case ev.DecisionMade():
                decided = record.decision.revision
                self.revisions[decided].decision = record
                self.open_reviews = [other for other in self.open_reviews if other != decided]
            case ev.AutoSwitched():
                self.auto = record.on
            case ev.TrainingStarted():
                self._place(record, record.budget, record.seed).curve = []
            case ev.TrainingReused():
                twin = self.runs[record.twin]
                run = self._place(record, twin.budget, twin.seed)
                run.curve, run.result, run.twin = twin.curve, twin.result, twin.key
                run.check = twin.check if record.purpose != "knockout" else None
            case ev.TrainingFinished():
                self.runs[record.key].result = record.training
            case ev.SessionEnded():
                self.ended = record
            case ev.SessionResumed():
                self.ended, self.runner_left = None, False
            case ev.RunnerLeft():
                self.runner_left = True
            case ev.Forked():
                self.origin, self._inherited = record, {*self.calls, *self.runs}
            case ev.GrantsChanged():
                task = self.spec.task.but(allow=record.allow)
                self.spec = self.spec.but(task=task)
            case ev.ServerChanged():
                self.spec = self.spec.but(base_url=record.base_url)
            case ev.CapReached():
                self.caps_reached.append(record.cap)
                self.is_out_of_steps |= record.unit == "training steps"
            case ev.SeedsRequested():
                self.seeds_requested.setdefault(record.revision, []).extend(record.seeds)

    def _place(
        self, event: ev.TrainingStarted | ev.TrainingReused, budget: Budget, seed: int
    ) -> Run:
        if event.key in self.runs:  # It was interrupted, and starts over.
            return self.runs[event.key]
        run = Run(event.key, event.purpose, event.revision, budget, seed, without=event.without)
        self.runs[event.key] = run
        owner = None if event.revision is None else self.revisions[event.revision]
        if event.purpose == "rerun":
            self.reruns.setdefault(event.revision, []).append(run)
        elif owner and event.purpose == "knockout":
            owner.knockouts[event.without] = run
        elif owner:
            owner.runs.append(run)
        return run

    def status(self, runner_alive: bool = True) -> Status:
        if self.ended:
            return self.ended.status
        if not runner_alive:
            return "waiting" if self.runner_left else "interrupted"
        return "waiting" if self.open_reviews else "running"

    def triggers(self, run: Run) -> tuple[Trigger, ...]:
        """As recorded for a finished run; as they stand for one that is going."""
        if run.result:
            return run.result.triggers
        return diagnose(run.curve, self.task, self.spec.method.thresholds) if self.task else ()

    @property
    def control(self) -> Run | None:
        return next((run for run in self.runs.values() if run.purpose == "control"), None)

    @property
    def final(self) -> Run | None:
        """The full training of the chosen revision."""
        return next((run for run in reversed(self.runs.values()) if run.purpose == "full"), None)

    @property
    def chosen(self) -> Run | None:
        """That training, once the session has finished with it."""
        return self.final if self.status() == "finished" else None

    def probe_of(self, revision: int) -> Run | None:
        return next((run for run in self.revisions[revision].runs if run.purpose == "probe"), None)

    def can_rerun(self, revision: int | None) -> bool:
        known = revision is not None and 0 <= revision < len(self.revisions)
        return revision is None or (known and not self.revisions[revision].revision.failure)

    def seeds_to_come(self, revision: int | None) -> int:
        """Those that were asked for and will still end. Past the cap on steps, none starts."""
        reruns = self.reruns.get(revision, [])
        if self.is_out_of_steps:
            return sum(not run.result for run in reruns)
        ended = {run.seed for run in reruns if run.result}
        return len({*self.seeds_requested.get(revision, [])} - ended)

    def seeds_planned(self, revision: int | None) -> int:
        """Those that have ended whole, are going, or were asked for."""
        own = self.control if revision is None else self.probe_of(revision)
        ended = {run.seed for run in self.reruns.get(revision, []) if run.is_whole}
        if own and (own.is_whole or not own.result):
            ended.add(own.seed)
        return len(ended) + self.seeds_to_come(revision)

    @property
    def own_calls(self) -> dict[str, Call]:
        """The model calls that this session made. A fork pays for none that it inherits."""
        calls = self.calls.items()
        return {key: call for key, call in calls if call.prompt and key not in self._inherited}

    @property
    def model_calls(self) -> int:
        return len(self.own_calls)

    @property
    def tokens(self) -> int:
        """Only those that a server reported."""
        replies = (call.reply for call in self.own_calls.values() if call.reply)
        return sum((reply.input_tokens or 0) + (reply.output_tokens or 0) for reply in replies)

    @property
    def metered_tokens(self) -> int:
        return sum(call.metered_tokens for call in self.own_calls.values())

    @property
    def _own_runs(self) -> list[Run]:
        """Those that this session has paid for."""
        return [run for run in self.runs.values() if not (run.twin or run.key in self._inherited)]

    @property
    def probe_keys(self) -> set[str]:
        """Of the strategy's."""
        return {run.key for run in self._own_runs if run.purpose == "probe"}

    @property
    def probes(self) -> int:
        return len(self.probe_keys)

    @property
    def training_steps(self) -> int:
        return sum(run.last.steps for run in self._own_runs if run.last)

    @property
    def finished_steps(self) -> int:
        return sum(run.last.steps for run in self._own_runs if run.last and run.result)
