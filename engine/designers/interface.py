"""What a designer is asked, and what it answers."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Literal, Protocol

from pydantic import Field, JsonValue

from rewardlab.engine.diagnosis.report import Finding
from rewardlab.engine.errors import RewardlabError
from rewardlab.engine.frozen import Frozen
from rewardlab.engine.outcomes import Point, Revision, Training
from rewardlab.engine.pool.modules import Pool
from rewardlab.engine.spec import Feedback
from rewardlab.engine.tasks.brief import TaskBrief

if TYPE_CHECKING:
    from rewardlab.engine.designers.questions import Question

Ending = Literal["complete", "cut off", "refused", "looping", "prompt too long"]
CHARS_PER_TOKEN = 4
"""An estimate, for where a designer reports no count."""


class Tried(Frozen):
    """A revision and its probe."""

    revision: Revision
    probe: Training
    has_fault: bool = False
    """A fault stands against it. Never set where findings may not reach the designer."""
    curve: tuple[Point, ...] = ()
    idea: str = ""
    """What the reward does, in the designer's words."""

    @property
    def fitness(self) -> float | None:
        """A failed probe has no score."""
        return self.probe.last.fitness if self.probe.last and not self.probe.failure else None

    @property
    def components(self) -> dict[str, list[float]]:
        """Each one's pay per episode, along the curve."""
        names = dict.fromkeys(name for point in self.curve for name in point.components)
        return {name: [point.components.get(name, 0.0) for point in self.curve] for name in names}


def best_first(history: Iterable[Tried]) -> list[Tried]:
    """By success, then the task's return, then age. A failed probe has no place."""

    def rank(tried: Tried) -> tuple[float, float]:
        assert tried.probe.last
        return -tried.probe.last.fitness, -tried.probe.last.task_return

    return sorted((tried for tried in history if tried.fitness is not None), key=rank)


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
    template: str = "reward"
    variant: int = 0
    """Its place among requests that are otherwise alike."""
    approach: str = ""
    relatives: tuple[Tried, ...] = ()
    """Other rewards that the approach draws on."""
    reflections: dict[str, str | None] = Field(default_factory=dict)
    """The designer's own notes, by subject."""
    written: str | None = None
    """The first answer, where the strategy has assembled it from `modules`."""
    modules: Pool = ()


class Prompt(Frozen):
    system: str
    user: str
    most_tokens: int | None = None
    """What a session's cap leaves for the reply."""
    shape: dict[str, JsonValue] | None = None
    """The JSON schema that the reply must fit, for a server that can enforce one."""


class Reply(Frozen):
    text: str
    ending: Ending = "complete"
    input_tokens: int | None = None
    output_tokens: int | None = None
    sent: dict[str, JsonValue] = Field(default_factory=dict)
    """The request's parameters as they were really sent. Never credentials."""


class DesignerError(RewardlabError):
    """The designer can't answer: a wrong key or model name, or a server that is down."""


class Designer(Protocol):
    def prompt(self, request: "RewardRequest | Question[Any]") -> Prompt | None:
        """What `reply` will send to a model. None for a designer that calls none."""

    async def reply(
        self,
        request: "RewardRequest | Question[Any]",
        on_text: Callable[[str], None],
        prompt: Prompt | None = None,
    ) -> Reply:
        """Answer, passing each piece of text to `on_text`. `prompt` is the one that was logged."""
