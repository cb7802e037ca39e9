"""What a designer is asked, and what it answers."""

from collections.abc import Callable
from typing import Literal, Protocol

from pydantic import Field, JsonValue

from rewardlab.engine.diagnosis.report import Finding
from rewardlab.engine.errors import RewardlabError
from rewardlab.engine.frozen import Frozen
from rewardlab.engine.outcomes import Revision, Training
from rewardlab.engine.spec import Feedback
from rewardlab.engine.tasks.brief import TaskBrief

CHARS_PER_TOKEN = 4
"""An estimate, for where a designer reports no count."""


class Tried(Frozen):
    """A revision and its probe."""

    revision: Revision
    probe: Training
    has_fault: bool = False
    """A fault stands against it. Never set where findings may not reach the designer."""


class RewardRequest(Frozen):
    task: TaskBrief
    feedback: Feedback
    goal: str | None = None
    """The user's own statement of the goal."""
    parent: Tried | None = None
    """The probed revision to improve. None asks for a first reward."""
    history: tuple[Tried, ...] = ()
    """Every probed revision so far, oldest first, the parent among them."""
    control: Training | None = None
    """The same learner on the task's own reward."""
    draft: Revision | None = None
    """An unprobed answer to this request that came back: it failed, or it was sent back."""
    repair: bool = False
    """The draft was sent back for its findings, not with a person's words."""
    findings: tuple[Finding, ...] = ()
    """About the draft or, where there is none, the parent."""
    line_pay: dict[int, float] = Field(default_factory=dict)
    """What each line of that same reward paid per episode."""
    instructions: tuple[str, ...] = ()
    """What the person has asked for in this session, oldest first."""


class Prompt(Frozen):
    system: str
    user: str
    most_tokens: int | None = None
    """What a session's cap leaves for the reply."""


class Reply(Frozen):
    text: str
    ending: Literal["complete", "cut off", "refused"] = "complete"
    input_tokens: int | None = None
    output_tokens: int | None = None
    sent: dict[str, JsonValue] = Field(default_factory=dict)
    """The request's parameters as they were really sent. Never credentials."""


class DesignerError(RewardlabError):
    """The designer can't answer: a wrong key or model name, or a server that is down."""


class Designer(Protocol):
    def prompt(self, request: RewardRequest) -> Prompt | None:
        """What `reply` will send to a model. None for a designer that calls none."""

    async def reply(
        self, request: RewardRequest, on_text: Callable[[str], None], prompt: Prompt | None = None
    ) -> Reply:
        """Answer, passing each piece of text to `on_text`. `prompt` is the one that was logged."""
