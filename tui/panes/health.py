"""PPO's vital signs over a training run."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

from textual.content import Content

from rewardlab.engine.outcomes import Point
from rewardlab.sessions.state import Run
from rewardlab.tui.drawing.chart import Series, bounds, chart, round_up, x_axis
from rewardlab.tui.drawing.strip import BLOCKS
from rewardlab.tui.drawing.text import BLANK, short, spread, styled
from rewardlab.tui.theme import CURRENT, MUTED
from rewardlab.tui.view import View

ROOMY_HEIGHT = 20


@dataclass(frozen=True)
class Sign:
    name: str
    brief_name: str
    of: Callable[[Point], float]
    least_span: float
    hint: str


SIGNS = (
    Sign("entropy", "entropy", lambda p: p.entropy, 1.0, "low: it no longer explores"),
    Sign("approx_kl", "approx_kl", lambda p: p.approx_kl, 0.01, "high: updates are too large"),
    # It has no lower limit, and one early value of -40 would flatten the rest.
    Sign(
        "explained variance",
        "expl. var.",
        lambda p: max(p.explained_variance, -1.0),
        1.0,
        "1: returns are foreseen",
    ),
)


def health_charts(run: Run | None, width: int, height: int) -> list[Content]:
    if not (run and run.curve):
        return [styled("Nothing has trained yet.", MUTED)]
    unit, roomy = run.budget.unit, height >= ROOMY_HEIGHT
    x_end = round_up(getattr(run.curve[-1], unit) * 0.98) or 1
    axis = x_axis(width, x_end, unit) if roomy else []
    each = max(1, (height - len(axis) - 2 * roomy) // len(SIGNS) - 1)
    rows: list[Content] = []
    for sign in SIGNS:
        series = [Series("", CURRENT, [(getattr(p, unit), sign.of(p)) for p in run.curve])]
        name = sign.name if len(sign.name) + len(" -0.55") <= width else sign.brief_name
        title = styled(f"{name} ", MUTED) + styled(short(sign.of(run.curve[-1])), "bold")
        fits = title.cell_length + len(sign.hint) < width
        rows += [BLANK] if rows and roomy else []
        rows.append(spread(title, styled(sign.hint * fits, MUTED), width))
        rows += chart(series, width, each, x_end, bounds(series, sign.least_span))
    return rows + axis


def health(view: View, width: int, roomy: bool) -> list[Content]:
    """The same in a row each, for the diagnostics."""
    if not (view.run and (curve := view.run.curve)):
        return []
    rows = []
    for sign in SIGNS:
        values = [sign.of(point) for point in curve]
        course = styled(_sparkline(values, min(width - 19, 60), sign.least_span), MUTED)
        name = styled(sign.brief_name.ljust(11))
        rows.append(spread(name + course, styled(short(values[-1])), width))
    return rows


def _sparkline(values: list[float], width: int, least_span: float) -> str:
    count, width = len(values), max(1, width)
    starts = [column * count // width for column in range(width + 1)]
    means = [fmean(values[a : max(b, a + 1)]) for a, b in pairwise(starts)]
    low = min(*means, 0.0)
    span = max(max(means) - low, least_span)
    return "".join(BLOCKS[round((mean - low) / span * (len(BLOCKS) - 1))] for mean in means)
