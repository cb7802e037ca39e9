"""What a run is judged by: its success rate or, where the task has none, the task's own return."""

from rewardlab.engine.tasks.catalog import family_of
from rewardlab.sessions.state import Run, SessionState
from rewardlab.tui.drawing.text import amount, percent


def has_success(state: SessionState) -> bool:
    """A guess, until the task has been described."""
    if state.task:
        return state.task.has_success
    return bool(state.spec.task.success) or family_of(state.spec.task) != "locomotion"


def score_of(state: SessionState, run: Run | None) -> float | None:
    """From evaluation where there was one, else from the end of training."""
    if run and run.result and (evaluation := run.result.evaluation):
        return evaluation.success_rate if has_success(state) else evaluation.mean_return
    if run and run.last:
        return run.last.success_rate if has_success(state) else run.last.task_return
    return None


def score_text(state: SessionState, run: Run | None) -> str:
    return (percent if has_success(state) else amount)(score_of(state, run))
