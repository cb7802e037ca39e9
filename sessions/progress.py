"""Progress on stderr: a bar for each training run, and a line for each thing that happens."""

import math
import shlex
import sys
from collections.abc import Callable
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

from rewardlab.engine import events as ev
from rewardlab.engine.outcomes import Point
from rewardlab.engine.spec import Budget, SessionSpec
from rewardlab.engine.tasks.brief import TaskBrief
from rewardlab.engine.text import plain
from rewardlab.sessions.state import SessionState
from rewardlab.sessions.store import Session
from rewardlab.sessions.wording import (
    designer,
    finding_line,
    left_out_lines,
    merge_line,
    run_line,
    run_name,
    score,
)


class Bars:
    def __init__(self, shown: bool = True) -> None:
        # A notebook gets plain lines. Left to itself, rich would ask for ipywidgets there, or
        # take FORCE_COLOR as leave to move the cursor.
        console = Console(
            stderr=True,
            markup=False,
            highlight=False,
            emoji=False,
            force_jupyter=False,
            force_terminal=None if sys.stderr.isatty() else False,
            quiet=not shown,
        )
        self._progress = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(bar_width=20),
            TaskProgressColumn(),
            TextColumn("{task.fields[figures]}", markup=False),
            console=console,
            refresh_per_second=4,
            redirect_stdout=False,
            redirect_stderr=shown,
        )

    def __enter__(self) -> Self:
        self._progress.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._progress.stop()

    def say(self, text: str) -> None:
        self._progress.console.print(plain(text), soft_wrap=True)

    def add(self, name: str, budget: Budget, evaluated: bool = True) -> Callable[[Point], None]:
        """A new bar, and the function that moves it."""
        bar = self._progress.add_task(plain(name), total=1, figures="starting")

        def move(point: Point) -> None:
            spent = budget.share_spent(point.steps, point.episodes)
            figures = f"{point.steps:,} steps · {score(point.success_rate, point.task_return)}"
            solved = (point.success_rate or 0) >= (budget.stop_at_success or math.inf)
            figures += " · evaluating" * (evaluated and (spent >= 1 or solved))
            self._progress.update(bar, completed=spent, figures=figures)

        return move

    def remove(self, name: str) -> None:
        for bar in self._progress.tasks:
            if bar.description == name:
                self._progress.remove_task(bar.id)


class Narrator(Bars):
    def __init__(self, session: Session, shown: bool = True) -> None:
        super().__init__(shown)
        self._moves: dict[str, Callable[[Point], None]] = {}
        spec = session.load(live=False).spec
        setup = f"{spec.task.name}, {spec.strategy}, {spec.preset} preset"
        self.say(f"Session {session.id}: {setup}, designer {designer(spec.model)}")

    def observe(self, record: ev.Record, state: SessionState) -> None:
        match record:
            case ev.TaskDescribed() if record.brief.context:
                self.say(_disclosure(state.spec, record.brief))
            case ev.PromptSent() if record.prompt:
                self.say(f"Asking the model{record.topic and ' to '}{record.topic}")
            case ev.AnswerJudged() if record.problem:
                self.say(f"Unusable answer ({state.calls[record.key].topic}): {record.problem}")
            case ev.PoolSeeded():
                for line in left_out_lines(record):
                    self.say(line)
            case ev.PoolMerged():
                self.say(merge_line(record))
            case ev.TrainingReused():
                self.say(run_line(state.runs[record.key]))
            case ev.RevisionProposed(revision=revision):
                verdict = f"failed: {revision.failure}" if revision.failure else "is valid"
                self.say(f"r{revision.id} {verdict}")
                if revision.printed:
                    self.say(f"r{revision.id} printed:\n{revision.printed.rstrip()}")
            case ev.RevisionChecked():
                for finding in record.report.findings:
                    self.say(f"r{record.revision} {finding_line(finding, record.trained)}")
            case ev.DecisionMade(decision=ev.Decision(action="repair", revision=number)):
                self.say(f"r{number} goes back for repair, unprobed")
            case ev.CapReached():
                self.say(f"The cap of {record.cap} is reached")
            case ev.TrainingStarted():
                name = run_name(state.runs[record.key])
                self._moves[record.key] = self.add(name, record.budget, record.purpose == "full")
            case ev.PointReached():
                self._moves[record.key](record.point)
            case ev.TrainingFinished():
                run = state.runs[record.key]
                self.remove(run_name(run))
                self.say(run_line(run))


def _disclosure(spec: SessionSpec, brief: TaskBrief) -> str:
    size = f"{len(brief.context):,} characters of"
    if spec.task.context:
        what, remedy = f"{size} your context file", ""
    else:
        what = f"{size} the environment's source"
        remedy = (
            f" See them with: rewardlab tasks {shlex.quote(spec.task.env)}\n"
            "To send your own text instead, give --context FILE."
        )
    if spec.model == "rules":
        return f"No model is called. One would be sent {what}.{remedy}"
    return f"{what} go to the model.{remedy}"
