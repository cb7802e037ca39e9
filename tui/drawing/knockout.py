"""A module's measured effect: a probe with it, against the same probe without."""

from textual.content import Content

from rewardlab.tui.drawing.text import counted, percent, short, signed, styled
from rewardlab.tui.modules import Knockout
from rewardlab.tui.score import has_success, score_text
from rewardlab.tui.theme import BAD, CURRENT, GOOD, MUTED, WARN
from rewardlab.tui.view import View


def effect(view: View, knockout: Knockout) -> Content:
    """What the module adds to the score or, where both runs solve the task, to the steps."""
    intact, without = knockout.intact, knockout.without
    if not (without and without.result):
        if not without and view.state.is_out_of_steps:
            return styled("■ step cap", WARN)
        if not view.runner_alive:
            return styled("■ halted", MUTED)
        return (
            styled(f"▶ {percent(without.progress)}", CURRENT)
            if without
            else styled("… queued", MUTED)
        )
    if not (intact and intact.last and without.last and without.is_whole):
        return styled("✗ failed", BAD) if without.result.failure else styled("■ stopped", MUTED)
    if intact.result and intact.result.ended == without.result.ended == "solved":
        gain = float(without.last.steps - intact.last.steps)
        text = f"{short(float(f'{abs(gain):.2g}'))} {'less' if gain > 0 else 'more'}"
    elif has_success(view.state):
        gain = round(100 * (intact.last.fitness - without.last.fitness))
        text = f"{gain:+} pts"
    else:
        gain = intact.last.fitness - without.last.fitness
        text = signed(gain)
    return (
        styled(text, f"bold {GOOD if gain > 0 else WARN}") if gain else styled("no effect", "bold")
    )


def sides(view: View, knockout: Knockout) -> dict[str, str]:
    """Both runs in words, by label."""
    runs = {f"r{knockout.revision} with": knockout.intact, "without": knockout.without}
    return {
        label: f"{score_text(view.state, run)} after {counted(run.last.steps, 'step')}"
        for label, run in runs.items()
        if run and run.last
    }
