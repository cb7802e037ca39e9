"""A session's learning curves as pictures, each beside the unshaped control's."""

import io
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, PercentFormatter

from rewardlab.sessions.state import Run, SessionState
from rewardlab.sessions.wording import run_name

TITLES = {
    "success_rate": "Success in training",
    "task_return": "The task's own return",
    "shaped_return": "Shaped return",
}
# A full training can retrace its probe, which then shows around it.
_STYLES: dict[str, dict[str, Any]] = {
    "control": {"linestyle": ":"},
    "probe": {"linewidth": 4, "alpha": 0.35},
    "full": {},
}
MOST_PROBES = 10


def plots(state: SessionState, exported: int) -> dict[str, bytes]:
    """A PNG for each field of `TITLES` that some run has."""
    drawn, shown = {}, worth_showing(state, exported)
    for field in TITLES:
        if runs := [run for run in shown if _line(run, field)]:
            drawn[field] = _plot(runs, field)
    return drawn


def worth_showing(state: SessionState, exported: int) -> list[Run]:
    """Of many probes, the exported revision's and the best."""
    runs = [run for run in state.runs.values() if run.purpose in _STYLES and run.curve]
    probes = [run for run in runs if run.purpose == "probe"]
    probes.sort(key=lambda run: (run.revision == exported, run.curve[-1].fitness), reverse=True)
    left_out = {run.key for run in probes[MOST_PROBES:]}
    return [run for run in runs if run.key not in left_out]


def _line(run: Run, field: str) -> list[tuple[int, float]]:
    values = ((point.steps, getattr(point, field)) for point in run.curve if point.episodes)
    return [(steps, value) for steps, value in values if value is not None]


def _plot(runs: list[Run], field: str) -> bytes:
    # Not pyplot, which would pick a backend and draw into the caller's notebook.
    figure = Figure(figsize=(7.5, 3.4), dpi=120, layout="constrained")
    axes = figure.subplots()
    for run in runs:
        steps, values = zip(*_line(run, field), strict=True)
        axes.plot(
            steps,
            values,
            label=run_name(run),
            color="grey" if run.revision is None else f"C{run.revision % 10}",
            marker="o" if len(steps) == 1 else "",
            **_STYLES[run.purpose],
        )
    axes.set_title(TITLES[field], loc="left")
    axes.set_xlabel("steps")
    axes.set_xlim(left=0)
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))
    if field == "success_rate":
        axes.set_ylim(-0.03, 1.03)
        axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(alpha=0.25)
    figure.legend(loc="outside right upper", frameon=False)
    picture = io.BytesIO()
    figure.savefig(picture, format="png", metadata={"Software": None})
    return picture.getvalue()
