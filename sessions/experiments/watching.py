"""A run's progress on stderr: a line for each cell that ends, and the time that is left."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable
from datetime import timedelta
from statistics import fmean

from rewardlab.sessions.progress import Bars

Kind = tuple[str, ...]
"""Broadest part first. A cell's time is predicted from those that share the most of it."""


class Progress(Bars):
    def __init__(self, cells: int, shown: bool = True) -> None:
        super().__init__(shown)
        self._cells = cells
        self._open: dict[Hashable, list[Kind]] = {}
        self._took: dict[Kind, list[float]] = defaultdict(list)
        self._bar = self._progress.add_task("Cells", total=cells, figures="starting")

    def waiting(self, cells: Iterable[tuple[Hashable, Kind]], slots: Callable[[], int]) -> None:
        """Cells with one key end together. `slots` says how many keys are worked on at once."""
        self._slots, self._open = slots, {}
        for key, kind in cells:
            self._open.setdefault(key, []).append(kind)
        self._update()

    def ended(self, key: Hashable, news: str, seconds: float) -> None:
        for kind in _widening(self._open.pop(key)[0]):
            self._took[kind].append(seconds)
        self.say(f"{news} · {self._update()}")

    def _update(self) -> str:
        done = self._cells - sum(map(len, self._open.values()))
        figures = f"{done:,} of {self._cells:,}"
        if self._took and self._open:
            left = Counter(kinds[0] for kinds in self._open.values())
            work = sum(count * self._usual_seconds(kind) for kind, count in left.items())
            seconds = round(work / min(max(self._slots(), 1), len(self._open)))
            figures += f", about {timedelta(seconds=seconds)} left"
        self._progress.update(self._bar, completed=done, figures=figures)
        return figures

    def _usual_seconds(self, kind: Kind) -> float:
        return next(fmean(self._took[each]) for each in _widening(kind) if each in self._took)


def _widening(kind: Kind) -> list[Kind]:
    return [kind[:length] for length in range(len(kind), -1, -1)]
