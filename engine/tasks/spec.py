"""What defines a task. A name, a task file and the flags all resolve to this."""

from pathlib import Path
from typing import Any, Literal

from pydantic import Field, JsonValue, model_validator

from rewardlab.engine.frozen import Frozen

Family = Literal["MiniGrid", "reaching", "locomotion", "Gymnasium"]
"""It decides the `info` fields, the prompts and the learner's settings."""

MAX_EPISODE_STEPS = 100_000
MAX_CONTEXT_CHARS = 24_000


class Grants(Frozen):
    """What the environment may do inside the sandbox. Reward code may do none of it."""

    read: tuple[str, ...] = ()
    write: tuple[str, ...] = ()
    sockets: bool = False
    subprocesses: bool = False


class TaskSpec(Frozen):
    """Every path in it is absolute."""

    env: str
    """A Gymnasium id, `module:Id`, or `file.py:factory`."""
    arguments: dict[str, JsonValue] = Field(default_factory=dict)
    """For `gymnasium.make` or the factory."""
    folder: str | None = None
    """The environment's working folder. None for one that comes with our dependencies."""
    variables: dict[str, str] = Field(default_factory=dict)
    """Environment variables to set. Workers inherit almost none."""
    goal: str | None = None
    context: str | None = None
    """What the model reads in place of the environment's source."""
    success: str | None = None
    """An expression. An episode succeeds if it holds at the last step."""
    info: dict[str, str] = Field(default_factory=dict)
    """An expression for each extra field."""
    reward: str | None = None
    """An expression, whose value replaces the environment's own reward."""
    hide: tuple[str, ...] = ()
    """Fields of `info` that a reward doesn't get. The expressions still do."""
    max_steps: int | None = Field(default=None, gt=0, le=MAX_EPISODE_STEPS)
    demos: str | None = None
    ppo: dict[str, JsonValue] = Field(default_factory=dict)
    """Settings of the learner that replace the preset's."""
    allow: Grants = Grants()

    @model_validator(mode="before")
    @classmethod
    def _from_id(cls, value: Any) -> Any:
        return {"env": value} if isinstance(value, str) else value

    @property
    def factory(self) -> tuple[Path, str] | None:
        """The file and the name in it, where the environment is `file.py:factory`."""
        file, _, name = self.env.rpartition(":")
        return (Path(file), name) if file.endswith(".py") else None

    @property
    def name(self) -> str:
        if self.factory:
            return f"{self.factory[0].name}:{self.factory[1]}"
        name = self.env.rpartition(":")[2]
        return name.removeprefix("MiniGrid-").removesuffix("-v0") if "MiniGrid-" in name else name

    @property
    def expressions(self) -> dict[str, str]:
        """Each computed field of `info`, success last."""
        return self.info | ({"is_success": self.success} if self.success else {})

    @property
    def is_stock(self) -> bool:
        """Nothing of the user's changes how it steps, pays or ends, or what its `info` holds."""
        changes = (self.folder, self.arguments, self.success, self.info, self.max_steps)
        return not (any(changes) or self.reward or self.hide)
