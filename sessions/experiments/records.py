"""What a run of a suite leaves in its folder, and all that a report reads.

`run.json` lists the cells, `results/` has a small file for each one that has ended, and
`sessions/` holds the sessions themselves.
"""

import re
from pathlib import Path
from typing import Literal, NamedTuple, Self, TypeVar

from pydantic import Field, ValidationError

from rewardlab.engine.errors import UsageError, first_problem
from rewardlab.engine.files import write_atomically
from rewardlab.engine.frozen import Frozen
from rewardlab.engine.spec import PresetName
from rewardlab.sessions.experiments.suite import Suite, Table
from rewardlab.sessions.trained import Trained

FORMAT = 1
_SESSION_ID = re.compile(r"[a-z0-9-]+")
Record = TypeVar("Record", bound=Frozen)


class Cell(Frozen):
    task: str
    """Its name, such as DoorKey-8x8."""
    condition: str
    seed: int
    role: Literal["scored", "search"] = "scored"
    """A search only finds a reward, which scored cells then train."""
    design: int | None = None
    """The seed of the search whose winner it trains, where each search's is kept."""
    session: str | None = Field(default=None, pattern=f"^{_SESSION_ID.pattern}$")
    """None until its searches have ended. Cells that would do the same share one."""
    cause: str = ""
    """Why it can have no session."""

    @property
    def place(self) -> tuple[str, str, str, int | None, int]:
        return self.task, self.condition, self.role, self.design, self.seed


class Moment(NamedTuple):
    steps: int
    episodes: int
    fitness: float
    """Success or, with no such signal, the task's return, over recent training episodes."""


class Result(Frozen):
    status: Literal["finished", "failed"]
    cause: str = ""
    passing: bool = False
    """It failed for a reason outside the experiment, such as an outage, and will be run again."""
    has_success: bool = True
    model: str | None = None
    """None where no designer was asked."""
    model_calls: int = 0
    tokens: int = 0
    probes: int = 0
    steps: int = 0
    """Of all its runs."""
    seconds: float = 0
    """Of training alone, in all its runs."""
    reward_source: str = ""
    winning_probe: tuple[float, float] | None = None
    """Its fitness, and its return from the task."""
    trajectory: tuple[float | None, ...] = ()
    """The fitness of each round's best probe."""
    trained: Trained | None = None
    curve: tuple[Moment, ...] = ()
    """Of the full training."""

    def score(self, preset: PresetName) -> float | None:
        """Under `paper`, the last 100 training episodes, as published. Otherwise, evaluation."""
        if not (run := self.trained):
            return None
        if preset == "paper":
            return run.train_success_rate if self.has_success else run.train_return
        return run.success_rate if self.has_success else run.mean_return


class Tally(NamedTuple):
    finished: int
    failed: int
    reused: int
    """Of those, the cells that had ended before this run."""


class Manifest(Frozen):
    format: int = FORMAT
    name: str
    suite: Suite
    """With the preset that was used, and its tasks by their names."""
    models: tuple[str, ...] = ()
    set: Table = Field(default_factory=dict)
    """What `--set` changed in every cell."""
    version: str
    cells: tuple[Cell, ...] = ()


def read_record(kind: type[Record], path: Path) -> Record | None:
    """None if it is missing or damaged."""
    try:
        return kind.model_validate_json(path.read_bytes())
    except (FileNotFoundError, ValidationError):
        return None


class Run:
    """The folder of a run."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.sessions = folder / "sessions"

    @classmethod
    def existing(cls, folder: Path) -> Self:
        if not (folder / "run.json").is_file():
            raise UsageError(f"{folder} has no run.json. Give the --out folder of rewardlab bench.")
        return cls(folder)

    def manifest(self) -> Manifest:
        path = self.folder / "run.json"
        try:
            manifest = Manifest.model_validate_json(path.read_bytes())
        except ValidationError as error:
            raise UsageError(
                f"{path} is damaged, or from a later rewardlab: {first_problem(error)}."
            ) from None
        if manifest.format > FORMAT:
            raise UsageError(
                f"{path} is in format {manifest.format}. Upgrade rewardlab to read it."
            )
        return manifest

    def result(self, session: str | None) -> Result | None:
        """None for a cell that hasn't ended. `bench` restores a damaged one from its session."""
        return read_record(Result, self._result_path(session or ""))

    def outcome(self, cell: Cell) -> Result | None:
        return (
            Result(status="failed", cause=cell.cause) if cell.cause else self.result(cell.session)
        )

    def save_manifest(self, manifest: Manifest) -> None:
        write_atomically(self.folder / "run.json", manifest.model_dump_json(indent=1).encode())

    def save_result(self, session: str, result: Result) -> None:
        write_atomically(self._result_path(session), result.model_dump_json().encode())

    def _result_path(self, session: str) -> Path:
        return self.folder / "results" / f"{session}.json"
