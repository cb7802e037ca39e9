"""A run's progress on stderr: a line for each cell that ends, and the time that is left."""

from collections import Counter, defaultdict
from datetime import timedelta
from statistics import fmean

from rewardlab.engine.spec import PresetName
from rewardlab.engine.text import figure
from rewardlab.sessions.experiments.machines import Machines
from rewardlab.sessions.experiments.planning import Planned
from rewardlab.sessions.experiments.records import Cell, Result
from rewardlab.sessions.progress import Bars


class Progress(Bars):
    def __init__(self, cells: int, preset: PresetName, shown: bool = True) -> None:
        super().__init__(shown)
        self._cells, self._preset = cells, preset
        self._open: dict[object, list[Cell]] = {}
        self._took: dict[tuple[str, ...], list[float]] = defaultdict(list)
        self._bar = self._progress.add_task("Cells", total=cells, figures="starting")

    def waiting(self, cells: list[Planned], machines: Machines) -> None:
        self._machines, self._open = machines, defaultdict(list)
        for each in cells:
            self._open[each.cell.session or each.cell.place].append(each.cell)
        self._update()

    def ended(self, planned: Planned, result: Result, seconds: float) -> None:
        cell, score = planned.cell, result.score(self._preset)
        self._open.pop(cell.session, None)
        for kind in _kinds(cell):
            self._took[kind].append(seconds)
        if score is None:
            outcome = f"failed: {result.cause}"
        elif cell.role == "search":
            outcome = "found a reward"
        else:
            outcome = f"success {score:.1%}" if result.has_success else f"return {figure(score)}"
        name = f"{cell.task}, {cell.condition}, seed {cell.seed}"
        self.say(f"{name}: {outcome} ({seconds:.0f} s) · {self._update()}")

    def _update(self) -> str:
        done = self._cells - sum(map(len, self._open.values()))
        figures = f"{done:,} of {self._cells:,}"
        if self._took and self._open:
            left = Counter(_kinds(cells[0]) for cells in self._open.values())
            work = sum(count * self._usual_seconds(kinds) for kinds, count in left.items())
            seconds = round(work / min(max(self._machines.slots, 1), len(self._open)))
            figures += f", about {timedelta(seconds=seconds)} left"
        self._progress.update(self._bar, completed=done, figures=figures)
        return figures

    def _usual_seconds(self, kinds: tuple[tuple[str, ...], ...]) -> float:
        return next(fmean(self._took[kind]) for kind in kinds if kind in self._took)


def _kinds(cell: Cell) -> tuple[tuple[str, ...], ...]:
    """The cells whose times predict this one's, the most alike first."""
    return (cell.task, cell.role, cell.condition), (cell.task, cell.role), (cell.task,), ()
