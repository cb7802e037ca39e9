"""A suite: tasks × conditions × seeds, from a TOML file."""

from pathlib import Path
from typing import Literal, Self

from pydantic import Field, JsonValue, PositiveInt, ValidationError, model_validator

from rewardlab.engine.errors import UsageError, first_problem
from rewardlab.engine.files import read_toml
from rewardlab.engine.frozen import Frozen
from rewardlab.engine.spec import Checker, PresetName, Seed

SHIPPED = Path(__file__).with_name("suites")
PAPER_SEEDS = (42, 123, 456, 789, 1024, 2048, 3141, 4096, 5555, 7777)
Table = dict[str, JsonValue]


class Condition(Frozen):
    strategy: str | None = None
    """A designer searches in this way. Without one, `reward` is trained as it stands."""
    reward: str | None = None
    """`none`, `reference`, or a file. With a strategy, the search starts from it."""
    checker: Checker = "show"
    probes: PositiveInt | None = None
    set: Table = Field(default_factory=dict)
    """Changes to the preset, as `--set` takes them."""
    task: Table = Field(default_factory=dict)
    """Changes to each task, as a task file gives them."""
    tasks: tuple[str, ...] | None = Field(default=None, min_length=1)
    """Only these of the suite's."""
    seeds: tuple[Seed, ...] | None = Field(default=None, min_length=1)
    """In place of the suite's."""
    extended: bool = False
    """Its full training also gets what diagnostic refinement spends on probes."""
    searches: PositiveInt | None = None
    """Search on this many of the suite's seeds, and train the winners afresh on every seed."""
    keep: Literal["best", "each"] = "best"
    """Which of those winners."""

    @model_validator(mode="after")
    def _has_a_reward(self) -> Self:
        if not self.strategy and (not self.reward or self.searches or self.probes):
            raise ValueError("give a `strategy`, or a `reward` with no `searches` or `probes`")
        return self


class Suite(Frozen):
    title: str = ""
    preset: PresetName = "fast"
    tasks: tuple[str, ...] = ()
    seeds: tuple[Seed, ...] = Field(default=PAPER_SEEDS, min_length=1)
    set: Table = Field(default_factory=dict)
    task: Table = Field(default_factory=dict)
    """These two apply to every condition, under its own."""
    conditions: dict[str, Condition] = Field(default_factory=dict)
    families: dict[str, tuple[tuple[str, str, str], ...]] = Field(default_factory=dict)
    """Tests that are corrected together. Each is a task, a condition and its baseline."""
    normalise: tuple[str, str] | None = None
    """The conditions that score 0 and 1 in MLREF's normalised score."""
    published: str | None = None
    """Which of the papers' tables stands beside the results."""
    labels: str | None = None
    """A labels file. It makes the suite an audit, in which a model labels reward files."""

    @model_validator(mode="after")
    def _has_work(self) -> Self:
        if not self.labels and not (self.tasks and self.conditions):
            raise ValueError("give `tasks`, and at least one table named [conditions.NAME]")
        for seeds in (self.seeds, *(each.seeds or () for each in self.conditions.values())):
            if len({*seeds}) < len(seeds):
                raise ValueError("a seed is listed twice")
        if strangers := [name for name in self.normalise or () if name not in self.conditions]:
            raise ValueError(f"`normalise` names {strangers[0]}, which is no condition")
        for name, condition in self.conditions.items():
            if strangers := [task for task in condition.tasks or () if task not in self.tasks]:
                raise ValueError(f"{name} names {strangers[0]}, which isn't in the suite's `tasks`")
        return self


def shipped_suites() -> list[str]:
    return sorted(path.stem for path in SHIPPED.glob("*.toml"))


def find_suite(name: str) -> Path:
    if name.lower().endswith(".toml"):
        return Path(name).expanduser().absolute()
    if name not in shipped_suites():
        raise UsageError(f"No suite {name!r}. Give a TOML file, or: {', '.join(shipped_suites())}.")
    return SHIPPED / f"{name}.toml"


def read_suite(path: Path) -> Suite:
    try:
        return Suite.model_validate(read_toml(path, list(Suite.model_fields)))
    except ValidationError as error:
        problem = first_problem(error).replace("Value error, ", "").removeprefix(": ")
        raise UsageError(f"{path}: {problem}.") from None
