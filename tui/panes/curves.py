"""The score and the shaped return over training, with other revisions and the control behind."""

from collections.abc import Callable, Collection

from textual.content import Content

from rewardlab.engine.outcomes import Point
from rewardlab.sessions.state import Run
from rewardlab.tui.drawing.chart import Series, bounds, chart, round_up, x_axis
from rewardlab.tui.drawing.text import (
    BLANK,
    amount,
    counted,
    dotted,
    flowed,
    percent,
    short,
    spread,
    styled,
)
from rewardlab.tui.panes.health import health_charts
from rewardlab.tui.panes.pane import Pane
from rewardlab.tui.score import has_success
from rewardlab.tui.theme import CURRENT, EARLIER, MUTED
from rewardlab.tui.view import View, run_name

ROOMY_HEIGHT = 16
"""From this height, the legend and the x axes get rows of their own."""
TIGHT_WIDTH = 28
"""Below this width, only titles and curves are left."""


class Curves(Pane[View], can_focus=True):
    shows_health = False
    favoured: Collection[int] = ()
    """The revisions to draw behind before any other."""

    def titles(self) -> tuple[Content, Content]:
        run = self.view.run
        if self.shows_health:
            return styled(f"PPO health {run_name(run) if run else ''}".strip()), dotted(
                "h goes back"
            )
        if not run:
            return styled("Probe"), BLANK
        tight = self.size.width < TIGHT_WIDTH
        titles = {
            "control": "Control" if tight else "Control · no shaping",
            "probe": f"Probe r{run.revision}",
            "full": f"Full training r{run.revision}",
        }
        stopped = " · stopped" if run.result and run.result.ended == "stopped" else ""
        spent = pace(run.last) if run.result and run.last and not tight else BLANK
        return styled(titles[run.purpose] + stopped), spent

    def draw(self, width: int, height: int) -> list[Content]:
        if self.shows_health:
            return health_charts(self.view.run, width, height)
        runs = _overlaid(self.view, len(EARLIER) if height >= ROOMY_HEIGHT else 2, self.favoured)
        task = self.view.state.task
        unit = self.view.state.spec.method.probe.unit

        def series(measure: Callable[[Point], float | None]) -> list[Series]:
            return [
                Series(
                    run_name(run),
                    style,
                    [(getattr(p, unit), y) for p in run.curve if (y := measure(p)) is not None],
                    dashed=run.purpose == "control",
                )
                for run, style in runs
            ]

        by_success = has_success(self.view.state)
        scores = series(lambda point: point.success_rate if by_success else point.task_return)
        shaped = series(lambda point: point.shaped_return)
        reach = max((getattr(run.curve[-1], unit) for run, _ in runs if run.curve), default=0)
        # A run overshoots its budget by a little, which is not worth a longer axis.
        x_end = round_up(reach * 0.98) or self.view.state.spec.method.probe.amount
        last = self.view.run.last if self.view.run else None
        if by_success:
            score_title = _title("success", percent(last.success_rate if last else None))
        else:
            score_title = _title("task return", amount(last.task_return if last else None))
        shaped_title = _title("shaped return", amount(last.shaped_return if last else None))
        # Early returns are far below a task's scale, and would lie flat on an axis that spans it.
        least = min(task.reward_scale, 1.0) if task else 1.0
        limits = (0.0, 1.0) if by_success else bounds(scores, least)
        keys = [legend_key(one) for one in reversed(scores)]

        if height >= ROOMY_HEIGHT:
            axis = x_axis(width, x_end, unit)
            between, legend = [*axis, BLANK], [*axis, *flowed(keys, width)]
            room = height - 2 - len(between) - len(legend)
            upper = room // 2 | 1  # An odd height has a middle row to label.
            lower = (room - upper - 1) | 1
        else:
            between, legend = [], []
            lower = max(1, (height - 2) * 9 // 20)
            upper = max(1, height - 2 - lower)
        if height < ROOMY_HEIGHT and width >= TIGHT_WIDTH:
            # What the first title has no room for is named beside the second.
            first, *more = flowed(keys, width - (13 if by_success else 19), " ") or [BLANK]
            score_title = spread(score_title, first, width)
            extent = styled(f"0–{short(x_end)} {unit}", MUTED)
            beside = more[0] if more else extent
            if shaped_title.cell_length + beside.cell_length < width:
                shaped_title = spread(shaped_title, beside, width)
        return [
            score_title,
            *chart(scores, width, upper, x_end, limits, as_percent=by_success),
            *between,
            shaped_title,
            *chart(shaped, width, lower, x_end, bounds(shaped, least)),
            *legend,
        ]


def pace(point: Point) -> Content:
    speed = f"{short(point.steps / point.seconds)}/s" if point.seconds > 0 else ""
    return dotted(counted(point.steps, "step"), speed, f"{point.seconds:.1f} s")


def _overlaid(view: View, most_others: int, favoured: Collection[int]) -> list[tuple[Run, str]]:
    """The runs to draw with their styles, back to front."""
    shown, control = view.run, view.state.control
    if not shown:
        return []
    probes = [run for run in view.state.runs.values() if run.purpose == "probe"]
    others = [
        (run, EARLIER[index % len(EARLIER)])
        for index, run in enumerate(probes)
        if run.revision != shown.revision
    ]
    if view.parallel or favoured:
        rounds = [revision.round for revision in view.state.revisions]

        def interest(run: Run) -> tuple[bool, ...]:
            is_sibling = [rounds[run.revision or 0]] == rounds[view.selected : view.selected + 1]
            return run.revision in favoured, run is view.best, is_sibling

        rivals = sorted((run for run, _ in others if run.curve), key=interest)[-most_others:]
        others = list(zip(sorted(rivals, key=lambda run: run.revision or 0), EARLIER, strict=False))
    behind = [(control, MUTED)] if control else []
    return behind + others[-most_others:] + ([] if shown is control else [(shown, CURRENT)])


def _title(name: str, value: str) -> Content:
    return Content.assemble((f"{name} ", MUTED), (value, "bold"))


def legend_key(series: Series) -> Content:
    return styled(f"{'┄' if series.dashed else '━'} {series.name}", series.style)
