"""The diagnostics' section on more seeds: each side's spread, and the verdict."""

from statistics import fmean

from textual.content import Content

from rewardlab.sessions.comparison import Comparison
from rewardlab.tui.drawing.text import amount, percent, spread, styled, wrapped
from rewardlab.tui.seeds import seeds_in_hand
from rewardlab.tui.theme import BAD, CURRENT, FAINT, GOOD, MUTED, WARN
from rewardlab.tui.view import View, side_name

_VERDICTS = {"better": ("▲", GOOD), "worse": ("▼", BAD), "can't tell yet": ("≈", WARN)}


def seeds(view: View, width: int, roomy: bool) -> list[Content]:
    if not (comparison := view.comparison) or view.draft:
        return wrapped(view.refusal, width, WARN) if view.refusal else []
    mark, style = _VERDICTS[comparison.verdict]
    verdict = f"{mark} {comparison.verdict}"
    if comparison.verdict != "can't tell yet":
        verdict += f" than {side_name(view.baseline)}"
    rows = [spread(styled(verdict, f"bold {style}"), styled("c compares", MUTED), width)]
    sides = zip((view.selected, view.baseline), comparison.scores, (CURRENT, MUTED), strict=True)
    for revision, scores, ink in sides:
        name = styled(f"{side_name(revision)} ", ink)
        count = styled(_count(view, revision, len(scores)), MUTED)
        rows.append(spread(name + count, styled(_range(comparison, scores), ink), width))
        if roomy and scores:
            rows.append(_dots(comparison, scores, width, ink))
    # The header's score is a probe's last, so this one needs its name.
    note = f"Each dot is one seed's {comparison.measure}." if roomy else f"  {comparison.measure}"
    return rows + wrapped(note, width, MUTED)


def _count(view: View, revision: int | None, finished: int) -> str:
    left = seeds_in_hand(view, revision)
    reruns = view.state.reruns.get(revision, [])
    failed = sum(bool(run.result and run.result.failure) for run in reruns)
    total = finished + left
    count = f"{finished} of {total}" if left else f"{total} seed{'s' * (total != 1)}"
    return f"{count}, {failed} failed" if failed else count


def _range(comparison: Comparison, scores: list[float]) -> str:
    if not scores:
        return ""
    figure = percent if comparison.has_success else amount
    low, high = figure(min(scores)), figure(max(scores))
    ends = f"{low.removesuffix('%')}–{high}" if comparison.has_success else f"{low} to {high}"
    return figure(fmean(scores)) + (f" ({ends})" if low != high else "")


def _dots(comparison: Comparison, scores: list[float], width: int, ink: str) -> Content:
    """Both sides share the scale."""
    every = [score for side in comparison.scores for score in side]
    low, high = (0.0, 1.0) if comparison.has_success else (min(every), max(every))
    columns = {round((score - low) / (high - low or 1) * (width - 1)) for score in scores}
    return Content.assemble(*(("●", ink) if x in columns else ("─", FAINT) for x in range(width)))
