"""Everything that can happen in a session.

Events go to the log. Live records (curve points, streamed text) are too many for it and go to a
side file. A `key` names a step of the strategy, so that a resumed session finds its outcome.
"""

import time
from typing import Annotated, Literal

from pydantic import Field

from rewardlab.engine.designers.interface import Prompt, Reply
from rewardlab.engine.diagnosis.report import Report
from rewardlab.engine.frozen import Frozen
from rewardlab.engine.outcomes import Failure, Point, Revision, Training
from rewardlab.engine.pool.modules import Module, Name, Pool, Steer
from rewardlab.engine.spec import Budget, Seed, SessionSpec
from rewardlab.engine.tasks.brief import TaskBrief
from rewardlab.engine.tasks.spec import Grants

Purpose = Literal["control", "probe", "full", "rerun", "knockout"]
"""A rerun is a probe, or the control, on another seed. A knock-out is a probe less one module."""


class Timed(Frozen):
    time: float = Field(default_factory=time.time, ge=0, lt=2**35)


class SessionStarted(Timed):
    type: Literal["session_started"] = "session_started"
    spec: SessionSpec
    versions: dict[str, str]


class SessionResumed(Timed):
    type: Literal["session_resumed"] = "session_resumed"


class Forked(Timed):
    """The events before this one were copied from that session."""

    type: Literal["forked"] = "forked"
    session: str
    revision: int


class RunnerLeft(Timed):
    """The session waits for a person, with no process. Attaching starts one."""

    type: Literal["runner_left"] = "runner_left"


class GrantsChanged(Timed):
    """A person has replaced what the environment may do."""

    type: Literal["grants_changed"] = "grants_changed"
    allow: Grants


class ServerChanged(Timed):
    """The same model is now at another address."""

    type: Literal["server_changed"] = "server_changed"
    base_url: str | None


CapUnit = Literal["probes", "model calls", "tokens", "training steps"]


class CapReached(Timed):
    type: Literal["cap_reached"] = "cap_reached"
    cap: str
    """Such as "3 model calls"."""
    unit: CapUnit = Field(default_factory=lambda fields: fields["cap"].partition(" ")[2])
    """The default is for logs that have only the words."""


class SeedsRequested(Timed):
    type: Literal["seeds_requested"] = "seeds_requested"
    revision: int | None
    """None for the control."""
    seeds: tuple[Seed, ...]


class TaskDescribed(Timed):
    type: Literal["task_described"] = "task_described"
    brief: TaskBrief


class RoundBegan(Timed):
    type: Literal["round_began"] = "round_began"
    key: str
    number: int
    size: int
    spent: float
    steers: int = 0
    """How many of a person's changes to the pool had been made by then."""


class PromptSent(Timed):
    type: Literal["prompt_sent"] = "prompt_sent"
    key: str
    prompt: Prompt | None
    """None where the designer calls no model."""
    topic: str = ""
    """Empty where it asks for a revision."""


class ReplyReceived(Timed):
    type: Literal["reply_received"] = "reply_received"
    key: str
    reply: Reply


class AnswerJudged(Timed):
    """Of a reply to a strategy's question."""

    type: Literal["answer_judged"] = "answer_judged"
    key: str
    problem: str | None


class RevisionProposed(Timed):
    type: Literal["revision_proposed"] = "revision_proposed"
    key: str
    """Shared with the prompt and reply that it came from, if any."""
    revision: Revision


class RevisionChecked(Timed):
    type: Literal["revision_checked"] = "revision_checked"
    key: str
    """The revision's key before training; the run's key for what a trained policy did."""
    revision: int
    trained: bool
    report: Report
    traces: str | None
    """The file, in the session's folder, that holds the report's episodes."""


class FindingDismissed(Timed):
    """A person disagrees: the finding holds nothing back and enters no prompt."""

    type: Literal["finding_dismissed"] = "finding_dismissed"
    check: str
    index: int
    dismissed: bool = True


class ReviewOpened(Timed):
    """A revision waits for a person. In auto mode none does."""

    type: Literal["review_opened"] = "review_opened"
    key: str
    revision: int


class Decision(Frozen):
    revision: int
    action: Literal["accept", "edit", "re-prompt", "reject", "repair", "give up"]
    """`reject` drops it unprobed, and `repair` sends it back with its findings. Only auto mode
    gives up, on a revision that still fails after the last retry."""
    text: str = ""
    """The new source for an edit; the person's words for a re-prompt."""


class EditRejected(Timed):
    """An edit failed validation, so the review stays open."""

    type: Literal["edit_rejected"] = "edit_rejected"
    edit: Decision
    failure: Failure


class DecisionMade(Timed):
    type: Literal["decision_made"] = "decision_made"
    key: str
    by: Literal["person", "auto"]
    decision: Decision


class AutoSwitched(Timed):
    type: Literal["auto_switched"] = "auto_switched"
    on: bool


class TrainingStarted(Timed):
    type: Literal["training_started"] = "training_started"
    key: str
    purpose: Purpose
    revision: int | None
    """None for the control."""
    budget: Budget
    seed: int
    without: str = ""
    """The module that a knock-out lacks."""


class TrainingReused(Timed):
    """The same code has been probed on this seed, so that run stands for this one too."""

    type: Literal["training_reused"] = "training_reused"
    key: str
    purpose: Purpose
    revision: int | None
    twin: str
    without: str = ""


class TrainingFinished(Timed):
    type: Literal["training_finished"] = "training_finished"
    key: str
    training: Training


class PoolSeeded(Timed):
    type: Literal["pool_seeded"] = "pool_seeded"
    key: str
    pool: Pool
    left_out: dict[str, str]
    """The saved modules that don't fit this task, and why."""


class PoolMerged(Timed):
    type: Literal["pool_merged"] = "pool_merged"
    key: str = ""
    round: int
    kept: tuple[int, ...]
    """The revisions whose pools were merged, best first. With none, it was rolled back."""
    dropped: tuple[int, ...]
    pool: Pool


class ModuleSteered(Timed):
    """It takes effect when the next round begins."""

    type: Literal["module_steered"] = "module_steered"
    steer: Steer
    module: Module
    """As the person saw it."""


class SteerRejected(Timed):
    type: Literal["steer_rejected"] = "steer_rejected"
    steer: Steer
    failure: Failure


class KnockoutRequested(Timed):
    type: Literal["knockout_requested"] = "knockout_requested"
    revision: int
    module: Name


class RevisionRated(Timed):
    type: Literal["revision_rated"] = "revision_rated"
    key: str = ""
    revision: int
    idea: str
    rating: float


class SessionEnded(Timed):
    type: Literal["session_ended"] = "session_ended"
    status: Literal["finished", "interrupted", "failed"]
    cause: str = ""
    by_system: bool = False
    """A signal interrupted it, as at logout, and no person."""
    not_granted: bool = False
    """It failed because the sandbox stopped the environment."""


class PointReached(Timed):
    type: Literal["point_reached"] = "point_reached"
    key: str
    point: Point


class TextStreamed(Timed):
    type: Literal["text_streamed"] = "text_streamed"
    key: str
    text: str


Note = PoolMerged | RevisionRated
"""What a strategy records. The lab gives it its key."""
Event = Annotated[
    SessionStarted
    | SessionResumed
    | Forked
    | RunnerLeft
    | GrantsChanged
    | ServerChanged
    | CapReached
    | SeedsRequested
    | TaskDescribed
    | RoundBegan
    | PromptSent
    | ReplyReceived
    | AnswerJudged
    | RevisionProposed
    | RevisionChecked
    | FindingDismissed
    | ReviewOpened
    | EditRejected
    | DecisionMade
    | AutoSwitched
    | TrainingStarted
    | TrainingReused
    | TrainingFinished
    | PoolSeeded
    | PoolMerged
    | ModuleSteered
    | SteerRejected
    | KnockoutRequested
    | RevisionRated
    | SessionEnded,
    Field(discriminator="type"),
]
Live = Annotated[PointReached | TextStreamed, Field(discriminator="type")]
Record = Event | Live


def is_event(record: Record) -> bool:
    return type(record) not in (PointReached, TextStreamed)  # pydantic's `isinstance` is slow.
