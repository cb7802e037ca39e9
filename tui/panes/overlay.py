"""Every seed's curve on both sides of a comparison, under each side's mean."""

from bisect import bisect_left
from statistics import fmean

from textual.content import Content

from rewardlab.sessions.state import Run
from rewardlab.tui.drawing.chart import AXIS_WIDTH, Series, bounds, chart, round_up, x_axis
from rewardlab.tui.drawing.text import BLANK, dotted, styled
from rewardlab.tui.matchup import LOOKS, Matchup
from rewardlab.tui.panes.pane import Pane
from rewardlab.tui.score import has_success
from rewardlab.tui.theme import MUTED

Curve = list[tuple[float, float]]
LETTER_SPACING = 12


class Overlay(Pane[Matchup]):
    def titles(self) -> tuple[Content, Content]:
        measure = "Success" if has_success(self.view.sides[0].state) else "Task return"
        keys = [styled("┄ " if look.dashed else "─ ", look.style) + look.badge for look in LOOKS]
        return styled(measure), dotted(Content(" ").join(keys), "lettered: mean")

    def draw(self, width: int, height: int) -> list[Content]:
        sides = self.view.sides
        curves = [[_curve(run) for run in side.runs if run.curve] for side in sides]
        reach = max((curve[-1][0] for side in curves for curve in side), default=0)
        if not reach:
            return [styled("Neither side has been probed.", MUTED)]
        # A run overshoots its budget by a little, which is not worth a longer axis.
        x_end, columns = round_up(reach * 0.98), max(2, width - AXIS_WIDTH)
        xs = [x for at in range(columns * 2) if (x := x_end * at / (columns * 2 - 1)) <= reach]
        means = [_mean([_curve(run) for run in side.finished_runs], xs) for side in sides]
        series = [
            Series("", f"{look.style} 45%", curve, look.dashed)
            for look, side in zip(LOOKS[::-1], curves[::-1], strict=True)
            for curve in side
        ] + [
            Series("", f"bold {look.style}", mean, look.dashed)
            for look, mean in zip(LOOKS[::-1], means[::-1], strict=True)
        ]
        by_success, state = has_success(sides[0].state), sides[0].state
        least = min(state.task.reward_scale, 1.0) if state.task else 1.0
        low, high = limits = (0.0, 1.0) if by_success else bounds(series, least)
        down = max(1, height - 2)
        down -= down > 9 and not down % 2  # An odd height has a middle row to label.
        rows = chart(series, width, down, x_end, limits, as_percent=by_success)
        for turn, (look, mean) in enumerate(zip(LOOKS, means, strict=True)):
            # Staggered, so that both show where one mean lies on the other.
            last = len(mean) // 2 - 1 - turn * LETTER_SPACING // 2
            for column in range(last, 1, -LETTER_SPACING):
                share = min(max((mean[column * 2][1] - low) / (high - low), 0.0), 1.0)
                y, x = round((1 - share) * (down * 4 - 1)) // 4, AXIS_WIDTH + column
                rows[y] = rows[y][:x] + look.badge + rows[y][x + 1 :]
        return [BLANK] * (height - 2 - down) + [
            *rows,
            *x_axis(width, x_end, state.spec.method.probe.unit),
        ]


def _curve(run: Run) -> Curve:
    return [
        (getattr(p, run.budget.unit), p.task_return if p.success_rate is None else p.success_rate)
        for p in run.curve
    ]


def _mean(curves: list[Curve], xs: list[float]) -> Curve:
    return [(x, fmean(_height(curve, x) for curve in curves)) for x in xs] if curves else []


def _height(curve: Curve, x: float) -> float:
    """A run that ended sooner stays where it ended, as it does in the verdict."""
    after = bisect_left(curve, x, key=lambda point: point[0])
    if after in (0, len(curve)):
        return curve[-1 if after else 0][1]
    (x0, y0), (x1, y1) = curve[after - 1], curve[after]
    return y0 + (y1 - y0) * (x - x0) / (x1 - x0)
