"""The paper's kinds of figure, with a panel for each task."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import fmean

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import EngFormatter, LogLocator, MaxNLocator, NullLocator, PercentFormatter

from rewardlab.sessions.experiments.reporting.analysis import Report
from rewardlab.sessions.experiments.reporting.curves import (
    Band,
    learning_curve,
    mean_trajectory,
    unit_of,
)
from rewardlab.sessions.experiments.reporting.drawing import DASHES, INK, SERIES, Easel, open_easel
from rewardlab.sessions.experiments.reporting.study import Group
from rewardlab.sessions.experiments.reporting.summaries import Summary
from rewardlab.sessions.experiments.reporting.text import line
from rewardlab.sessions.experiments.reporting.variance import Crossed

MOST_LABEL_CHARS = 22
MOST_TRACES = 20
BASELINES = ("one-shot", "reference")


@dataclass(frozen=True)
class Key:
    """How a condition is drawn. The dashes tell it apart where the colour can't."""

    label: str
    colour: int
    dashes: tuple[float, ...]


@dataclass(frozen=True)
class Plate:
    caption: str
    note: str
    panels: list[tuple[str, str]]
    """Each one's title and SVG."""
    legend: list[Key]


def plates_of(report: Report) -> list[Plate]:
    with open_easel() as easel:
        artist = _Artist(report, easel)
        plates = artist.learning(), artist.refinement(), artist.efficiency(), artist.variance()
    return [plate for plate in plates if plate.panels]


class _Artist:
    def __init__(self, report: Report, easel: Easel) -> None:
        self._report, self._study, self._easel = report, report.study, easel
        labels = dict.fromkeys(group.label for group in self._study.groups.values())
        self._keys = {
            label: Key(line(label), n % len(SERIES), DASHES[n % len(DASHES)])
            for n, label in enumerate(labels)
        }

    def _legend(self, labels: Iterable[str]) -> list[Key]:
        shown = set(labels)
        return [key for label, key in self._keys.items() if label in shown]

    def _colour(self, label: str) -> str:
        return SERIES[self._keys[label].colour]

    def _line(self, axes: Axes, label: str, x: Iterable[float], y: Iterable[float]) -> None:
        (drawn,) = axes.plot([*x], [*y], "o-", lw=1.8, ms=4, markevery=[-1], clip_on=False)
        drawn.set(color=self._colour(label), dashes=self._keys[label].dashes or (None, None))

    def learning(self) -> Plate:
        panels, preset = [], self._study.preset
        shown: list[str] = []
        for task, groups in self._study.by_task.items():
            bands = {g.label: band for g in groups if (band := learning_curve(g.results, preset))}
            if bands:
                rate = all(group.has_success for group in groups)
                svg = self._easel.svg(partial(self._draw_learning, bands, rate))
                panels.append((_title(task, rate), svg))
                shown += bands
        note = (
            "The full training: the mean over recent episodes, ± one sample deviation across "
            "seeds. A run that stopped early keeps its last value. A dot ends the longest run."
        )
        return Plate("Learning curves", note, panels, self._legend(shown))

    def _draw_learning(self, bands: dict[str, Band], rate: bool, axes: Axes) -> None:
        for label, (x, mean, std) in bands.items():
            low, high = (np.clip(y, 0, 1) if rate else y for y in (mean - std, mean + std))
            axes.fill_between(x, low, high, color=self._colour(label), alpha=0.15, lw=0)
            self._line(axes, label, x, mean)
        ends, unit = [band.x[-1] for band in bands.values()], unit_of(self._study.preset)
        if max(ends) > 8 * min(ends):  # Or the runs that were solved early would be a sliver.
            axes.set_xscale("log")
            axes.xaxis.set_major_locator(LogLocator(numticks=6))
            axes.xaxis.set_minor_locator(NullLocator())
            unit += " (log scale)"
        else:
            axes.set_xlim(left=0)
            axes.xaxis.set_major_locator(_ticks())
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        _score_axis(axes, rate, unit)

    def refinement(self) -> Plate:
        panels, shown = [], []
        for task, groups in self._study.by_task.items():
            if refined := [group for group in groups if _trajectories(group)]:
                levels = [g for g in groups if g.name in BASELINES and g.scores]
                levels = [group for group in levels if not _trajectories(group)]
                rate = all(group.has_success for group in groups)
                svg = self._easel.svg(partial(self._draw_refinement, refined, levels, rate))
                panels.append((_title(task, rate), svg))
                shown += [group.label for group in (*refined, *levels)]
        note = (
            "The best probe of each round: each search thin, and their mean bold. A search that "
            "has ended keeps its last value. A star is the mean score after the full training, "
            "and a level line that of a baseline."
        )
        return Plate("Refinement trajectories", note, panels, self._legend(shown))

    def _draw_refinement(
        self, refined: list[Group], levels: list[Group], rate: bool, axes: Axes
    ) -> None:
        rounds = max(len(each) for group in refined for each in _trajectories(group))
        for group in refined:
            colour, traces = self._colour(group.label), _trajectories(group)
            for trace in traces[:MOST_TRACES]:
                values = np.array(trace, dtype=float)
                axes.plot(values, color=colour, alpha=0.3, lw=0.8, marker="o", ms=2.5)
            mean = mean_trajectory(traces)
            self._line(axes, group.label, range(len(mean)), mean)
            if group.scores:
                axes.plot(rounds, fmean(group.scores), "*", color=colour, ms=12, clip_on=False)
        for group in levels:
            level = axes.axhline(fmean(group.scores), color=self._colour(group.label), lw=1.2)
            level.set_dashes(self._keys[group.label].dashes or (None, None))
        ticks = range(0, rounds, -(-rounds // 8))
        axes.set_xticks([*ticks, rounds], [*map(str, ticks), "final"])
        axes.set_xlim(-0.3, rounds + 0.3)
        _score_axis(axes, rate, "round")

    def efficiency(self) -> Plate:
        panels = []
        for task in self._study.by_task:
            rows = [s for s in self._report.summaries if s.task == task and s.has_success]
            if rows := [each for each in rows if each.score]:
                size = _bars([each.condition for each in rows])
                svg = self._easel.svg(partial(self._draw_efficiency, rows), *size)
                panels.append((line(task), svg))
        note = (
            "Episodes of the full training: the mean ± one sample deviation of the runs that got "
            "there, and how many did if not all. A hatched bar was not reached in any run."
        )
        return Plate("Episodes to 80% success", note, panels, [])

    def _draw_efficiency(self, rows: list[Summary], axes: Axes) -> None:
        found = [each.episodes_to_80 for each in rows if each.episodes_to_80]
        most = 1.3 * max((each.mean + (each.std or 0) for each in found), default=1) or 1
        for y, each in enumerate(rows):
            colour, n = self._colour(each.condition), each.score.n if each.score else 0
            if not (reached := each.episodes_to_80):
                halves = [(0, most / 4), (3 * most / 4, most / 4)]
                axes.broken_barh(halves, (y - 0.3, 0.6), fc="none", ec=colour, hatch="///", lw=0)
                axes.text(most / 2, y, "not reached", ha="center", va="center", color=INK)
                continue
            axes.barh(y, reached.mean, 0.6, color=colour, xerr=reached.std, ecolor=INK)
            if reached.n < n:
                end = reached.mean + (reached.std or 0) + most / 50
                axes.text(end, y, f"{reached.n} of {n}", va="center")
        axes.set_xlim(0, most)
        axes.xaxis.set_major_locator(_ticks() if found else NullLocator())
        axes.xaxis.set_major_formatter(EngFormatter(sep=""))
        _bar_axis(axes, [each.condition for each in rows], "episodes")

    def variance(self) -> Plate:
        panels = [
            (
                line(f"{each.task}, {each.condition}"),
                self._easel.svg(partial(_draw_shares, each), *_bars([*each.shares])),
            )
            for each in self._report.crossed
            if each.shares
        ]
        note = "With 95% intervals. A diamond is the published share, whose source the table gives."
        return Plate("Variance shares", note, panels, [])


def _draw_shares(grid: Crossed, axes: Axes) -> None:
    for y, (part, ours) in enumerate(grid.shares.items()):
        axes.barh(y, ours.share, 0.6, color=SERIES[y + 1])
        axes.hlines(y, *ours.interval, color=INK, lw=1.5)
        if theirs := grid.published.get(part):
            axes.plot(theirs.share, y, "D", color=INK, mfc="none", mew=1.5, clip_on=False)
    axes.set_xlim(0, 1)
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    _bar_axis(axes, [*grid.shares], "share of the variance")


def _trajectories(group: Group) -> list[tuple[float | None, ...]]:
    results = (each.result for each in group.entries if each.status == "finished")
    return [result.trajectory for result in results if result and result.trajectory]


def _title(task: str, rate: bool) -> str:
    return line(f"{task}: {'success' if rate else 'return'}")


def _ticks() -> MaxNLocator:
    return MaxNLocator(6, steps=[1, 2, 5, 10])


def _score_axis(axes: Axes, rate: bool, across: str) -> None:
    if rate:
        axes.set_ylim(-0.03, 1.03)
        axes.set_yticks([0, 0.5, 1], ["0%", "50%", "100%"])
    else:
        axes.yaxis.set_major_locator(_ticks())
    axes.grid(axis="y")
    axes.set_xlabel(across)


def _shortened(labels: Sequence[str]) -> Iterator[str]:
    """In the middle, since a label may end in its model."""
    half = MOST_LABEL_CHARS // 2
    for text in map(line, labels):
        yield text if len(text) <= MOST_LABEL_CHARS else f"{text[:half]}…{text[1 - half :]}"


def _bars(labels: Sequence[str]) -> tuple[float, float]:
    """The height and left margin of a chart of these bars."""
    return 0.6 + 0.28 * len(labels), 0.2 + 0.078 * max(map(len, _shortened(labels)))


def _bar_axis(axes: Axes, labels: Sequence[str], across: str) -> None:
    axes.set_yticks(range(len(labels)), [*_shortened(labels)])
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.grid(axis="x")
    axes.set_xlabel(across)
