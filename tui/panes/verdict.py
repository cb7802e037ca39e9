"""A comparison in words and figures: its sides, its verdict, the interval and each seed's score."""

from textual.content import Content

from rewardlab.sessions.comparison import Comparison, Side
from rewardlab.sessions.state import Run
from rewardlab.tui.drawing.text import (
    BLANK,
    counted,
    dotted,
    flowed,
    heading,
    spread,
    styled,
    wrapped,
)
from rewardlab.tui.matchup import LOOKS, Matchup
from rewardlab.tui.panes.pane import Pane
from rewardlab.tui.theme import BAD, CURRENT, FAINT, GOOD, MUTED, WARN

ROOMY_HEIGHT = 16
_VERDICTS = {
    "better": ("▲ A is better than B", GOOD),
    "worse": ("▼ A is worse than B", BAD),
    "can't tell yet": ("◇ Can't tell yet", WARN),
}


class Sides(Pane[Matchup]):
    def draw(self, width: int, height: int) -> list[Content]:
        sides = self.view.sides
        margin = max(_label(side).cell_length for side in sides)
        return [
            spread(look.badge + " " + _about(side, margin), _progress(side, alive), width)
            for look, side, alive in zip(LOOKS, sides, self.view.alive, strict=True)
        ]


class Verdict(Pane[Matchup], can_focus=True):
    def titles(self) -> tuple[Content, Content]:
        return styled("Verdict"), BLANK

    def draw(self, width: int, height: int) -> list[Content]:
        comparison = self.view.comparison
        if self.view.refusal:
            return wrapped(self.view.refusal, width, WARN)
        if not comparison:
            return [styled("Working it out…", MUTED)]
        if self.view.identical:
            return wrapped("Both sides are the same. Step one of them on with ] or }.", width)
        words, style = _VERDICTS[comparison.verdict]
        gap = [BLANK] if height >= ROOMY_HEIGHT else []
        rows = [styled(words, f"bold {style}"), *gap]
        if comparison.interval:
            rows += [*_interval(comparison, width, style), *gap]
        rows += wrapped(comparison.reason, width)
        if comparison.verdict == "can't tell yet" and (gap or not comparison.interval):
            doubt = "The interval holds zero. " if comparison.interval else ""
            rows += wrapped(f"{doubt}m probes both on more seeds.", width, MUTED)
        rows += [*gap, heading(comparison.measure.capitalize(), width)]
        return rows + (self._table(comparison, width) if gap else self._lists(comparison, width))

    def _cells(self, comparison: Comparison) -> list[dict[int, Content]]:
        """For each side, by seed."""
        cells = []
        sides = zip(self.view.sides, self.view.alive, comparison.scores, strict=True)
        for side, alive, scores in sides:
            figures = zip(side.finished_runs, scores, strict=False)
            known = {run.seed: _unscored(run, alive) for run in side.runs}
            cells.append(known | {run.seed: styled(comparison.figure(s)) for run, s in figures})
        return cells

    def _lists(self, comparison: Comparison, width: int) -> list[Content]:
        rows = []
        for look, cells in zip(LOOKS, self._cells(comparison), strict=True):
            items = [cells[seed] for seed in sorted(cells)] or [styled("not probed", MUTED)]
            first, *rest = flowed(items, width - 2, " ")
            rows += [look.badge + " " + first, *(row.pad_left(2) for row in rest)]
        return rows

    def _table(self, comparison: Comparison, width: int) -> list[Content]:
        def row(name: str, *entries: Content) -> Content:
            padded = (entry.pad_left(max(1, 12 - entry.cell_length)) for entry in entries)
            return Content.assemble((name.ljust(10), MUTED), *padded)

        cells, none = self._cells(comparison), styled("–", FAINT)
        means = [
            styled(comparison.figure(sum(scores) / len(scores)), "bold") if scores else none
            for scores in comparison.scores
        ]
        return [
            row("", *(look.badge for look in LOOKS)),
            row("mean", *means),
            *(
                row(f"seed {seed}", *(side.get(seed, none) for side in cells))
                for seed in sorted({*cells[0], *cells[1]})
            ),
        ]


def _label(side: Side) -> Content:
    chosen = side.state.chosen and side.state.chosen.revision == side.revision
    return styled(side.label, "bold") + styled(" ★" if chosen else "", GOOD)


def _about(side: Side, margin: int) -> Content:
    state = side.state
    return dotted(
        _label(side).truncate(margin, pad=True),
        styled(state.spec.task.name),
        side.session.name or side.session.id,
        state.spec.model,
    )


def _progress(side: Side, alive: bool) -> Content:
    done, planned = len(side.finished_runs), side.seeds_planned
    if not side.state.can_rerun(side.revision):
        return styled("✗ failed validation", BAD)
    if done == planned:
        return styled(counted(done, "seed"), MUTED)
    tally = f"{done} of {counted(planned, 'seed')}"
    if side.state.is_out_of_steps:
        return styled(f"■ {tally}: step cap", WARN)
    return styled(f"▶ {tally}", CURRENT) if alive else styled(f"■ {tally}", WARN)


def _unscored(run: Run, alive: bool) -> Content:
    if run.result and run.result.failure:
        return styled("✗ failed", BAD)
    return styled("▶ going", CURRENT) if alive and not run.result else styled("■ stopped", WARN)


def _interval(comparison: Comparison, width: int, style: str) -> list[Content]:
    """The difference and its interval, on an axis with zero in the middle."""
    assert comparison.interval and comparison.difference is not None
    half = max(1, (width - 1) // 2)
    scale = max(map(abs, comparison.interval)) * 1.15 or 1.0

    def column(value: float) -> int:
        # Only zero itself lands on zero, so that the drawing never contradicts the verdict.
        away = max(1, round(abs(value) / scale * half)) if value else 0
        return half + (away if value > 0 else -away)

    low, high = map(column, comparison.interval)
    cells = [("━", style) if low <= x <= high else ("─", FAINT) for x in range(2 * half + 1)]
    cells[low], cells[high] = ("┣", style), ("┫", style)
    cells[half] = ("┿", style) if low <= half <= high else ("┼", MUTED)
    cells[column(comparison.difference)] = ("●", f"bold {style}")
    labels = "◂ A worse".ljust(half) + "0" + "A better ▸".rjust(half)
    return [Content.assemble(*cells), styled(labels, MUTED)]
