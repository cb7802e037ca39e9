"""One row that says what is happening, or what the session waits for."""

from collections import Counter

from textual.content import Content

from rewardlab.sessions.state import Run
from rewardlab.tui.drawing.text import (
    BLANK,
    STATUS_MARKS,
    bar,
    counted,
    dotted,
    percent,
    spread,
    styled,
)
from rewardlab.tui.panes.curves import pace
from rewardlab.tui.panes.pane import Pane
from rewardlab.tui.score import has_success, score_text
from rewardlab.tui.seeds import seeds_to_go
from rewardlab.tui.theme import CURRENT, MUTED, WARN
from rewardlab.tui.view import View

ROOMY_WIDTH = 108


class StatusLine(Pane[View]):
    note = ""
    """What the screen has to add, at the right edge."""
    remedy = ""
    """How to go on with a session that has halted."""
    damage = ""
    sums_up = False
    """It speaks of all candidates, on a screen that isn't about one."""

    def draw(self, width: int, height: int) -> list[Content]:
        mark, style = STATUS_MARKS[self.view.status]
        headline, detail = _describe(self.view, width, self.sums_up)
        if self.damage:
            (mark, style), headline, detail = STATUS_MARKS["failed"], "Damaged", styled(self.damage)
        line = Content.assemble(styled(f"{mark} {headline}", f"bold {style}"), "  ", detail)
        aside = dotted(_knockouts(self.view), _seeds(self.view, width))
        others = BLANK if self.sums_up else _others(self.view, width)
        notes = dotted(styled(self.note), aside, others, styled(self.remedy, "bold"))
        return [spread(line, notes, width)]


def _seeds(view: View, width: int) -> Content:
    if not (left := seeds_to_go(view)):
        return BLANK
    count = styled(f"{counted(left, 'seed')} to go", CURRENT)
    going = [run.progress for runs in view.state.reruns.values() for run in runs if not run.result]
    return count + " " + bar(max(going, default=0), 10) if width >= ROOMY_WIDTH else count


def _knockouts(view: View) -> Content:
    asked = view.state.pool.knockouts_requested if view.runner_alive else []
    runs = (view.state.revisions[number].knockouts.get(name) for number, name in asked)
    left = sum(not run.result if run else not view.state.is_out_of_steps for run in runs)
    return styled(f"{counted(left, 'knock-out')} to go", CURRENT) if left else BLANK


def _others(view: View, width: int) -> Content:
    """What goes on beside the one candidate that the main screen shows."""
    if not (view.parallel and (view.reviews or view.probing)):
        return BLANK
    waiting = styled(f"{len(view.reviews)} to review", WARN) if view.reviews else BLANK
    work = _workload(view) if width >= ROOMY_WIDTH or not waiting else BLANK
    return dotted(waiting, work) + styled(" (v)", f"bold {CURRENT}")


def _workload(view: View) -> Content:
    training = sum(bool(run.curve) for run in view.probing)
    counts = {"training": training, "queued": len(view.probing) - training}
    return dotted(*(f"{count} {doing}" for doing, count in counts.items() if count))


def _asking(view: View) -> Content:
    topics = Counter(call.topic or "write a reward" for call in view.open_calls)
    return dotted(*(f"to {topic}" + f" ×{n}" * (n > 1) for topic, n in topics.items()))


def _describe(view: View, width: int, sums_up: bool) -> tuple[str, Content]:
    state, run = view.state, view.training
    cause = state.ended.cause if state.ended else ""
    if view.status == "finished":
        return "Finished", _outcome(view)
    if view.status == "failed":
        return "Failed", styled(cause)
    if view.status == "interrupted":
        if not state.ended:
            return "Interrupted", styled("Its runner is gone.")
        return "Interrupted", styled(cause or ("" if state.ended.by_system else "It was stopped."))
    if state.ended:
        return "Resuming", BLANK
    if sums_up and (view.reviews or view.probing):
        asking = styled("asking ", MUTED) + _asking(view) if view.open_calls else BLANK
        headline = f"{len(view.reviews)} to review" if view.reviews else "Probing"
        return headline, dotted(_workload(view), asking)
    if view.review is not None and not view.checking:
        if view.selected != view.review:
            key = "]" if view.selected < view.review else "["
            way = "u goes to the next" if view.parallel else f"{key} goes back to it"
            return f"r{view.review} waits for review", dotted(way)
        if failure := state.revisions[view.review].failure:
            return f"Review r{view.review}", dotted(f"It failed: {failure}")
        return f"Review r{view.review}", dotted(_advice(view))
    if view.checking:
        return f"Checking r{view.selected}", BLANK
    if view.parallel and run and run.revision == view.selected:
        return _progress(run, width)
    if len(view.open_calls) > bool(view.writing):
        return "Asking the designer", _asking(view)
    if view.writing:
        return f"Writing r{len(state.revisions)}", dotted(state.spec.model)
    return _progress(run, width) if run else ("Working" if state.runs else "Starting", BLANK)


def _advice(view: View) -> str:
    faults = sum(entry.is_standing_fault for entry in view.findings)
    if view.draft:
        return "The findings follow as you type."
    if not faults:
        return "Accept it for a probe, edit it or re-prompt."
    back = "Send it back (f), edit" if view.repairable else "Re-prompt, edit"
    return f"{counted(faults, 'fault')}. {back} it, or accept it as it is."


def _progress(run: Run, width: int) -> tuple[str, Content]:
    headlines = {
        "control": "Training the control",
        "probe": f"Probing r{run.revision}",
        "full": f"Training r{run.revision} in full",
    }
    spent = bar(run.progress, width // 7) + styled(percent(run.progress).rjust(5), MUTED)
    return headlines[run.purpose], dotted(spent, pace(run.last) if run.last else "")


def _outcome(view: View) -> Content:
    final, control = view.state.final, view.state.control
    if not final:
        return BLANK
    score = score_text(view.state, final)
    result = f"{score} success" if has_success(view.state) else f"return {score}"
    chosen = styled(f"r{final.revision} chosen: {result} in evaluation")
    return dotted(chosen, f"control {score_text(view.state, control)}" if control else "")
