"""A task before any session: its goal, a level, and what a reward can read."""

from dataclasses import dataclass

from textual.content import Content

from rewardlab.engine.diagnosis.trace import Trace
from rewardlab.engine.tasks.brief import TaskBrief
from rewardlab.tui.drawing.facts import fact_rows
from rewardlab.tui.drawing.grid import LARGE, fits, grid_rows, legend
from rewardlab.tui.drawing.text import BLANK, dotted, flowed, heading, styled, wrapped
from rewardlab.tui.panes.pane import Pane
from rewardlab.tui.theme import BAD, CURRENT, MUTED


@dataclass(frozen=True)
class Preview:
    name: str = ""
    goal: str = ""
    """What is known before the task is loaded."""
    note: str = ""
    problem: str = ""
    brief: TaskBrief | None = None
    level: Trace | None = None


class TaskPreview(Pane[Preview], can_focus=True):
    def show(self, view: Preview) -> None:
        if view.name != self.view.name:
            self.scroll_home(animate=False)
        super().show(view)

    def titles(self) -> tuple[Content, Content]:
        more = len(self.rows) > self.scrollable_content_region.height
        return styled(self.view.name or "Task"), dotted("pgup pgdn scroll" if more else "")

    def draw(self, width: int, height: int) -> list[Content]:
        view, task = self.view, self.view.brief
        parts = [
            wrapped(goal, width) if (goal := task.goal if task else view.goal) else [],
            wrapped(view.problem, width, BAD, lead=styled("✗ ", BAD)) if view.problem else [],
            _level(view.level, width, height) if view.level else [],
            _facts(task, width) if task else [],
            [heading("info", width), *fact_rows(task.info, width, CURRENT)] if task else [],
            wrapped(view.note, width, MUTED) if view.note else [],
        ]
        return [row for part in parts if part for row in (*part, BLANK)][:-1]


def _level(level: Trace, width: int, height: int) -> list[Content]:
    if not (level.grids and level.start):
        return []
    grid = level.grids[level.start.grid]
    # Large tiles only where they leave half the pane to the words.
    down = grid.height * (LARGE[1] if fits(grid, LARGE, width, height // 2) else 1)
    key = [row.center(width) for row in flowed(legend([grid]), width)]
    return [*grid_rows(grid, level.start, set(), width, down), *key]


def _facts(task: TaskBrief, width: int) -> list[Content]:
    judged = "success" if task.has_success else "the task's own return"
    facts = {
        "Episode": f"At most {task.max_steps:,} steps, judged by {judged}.",
        "obs": task.observation,
        "action": task.actions,
        "reward": task.task_reward,
    }
    return fact_rows(facts, width, CURRENT)
