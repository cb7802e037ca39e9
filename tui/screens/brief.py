"""What the designer is told about the task."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.screen import Screen

from rewardlab.engine.spec import SessionSpec
from rewardlab.engine.tasks.brief import TaskBrief
from rewardlab.tui.drawing.facts import fact_rows
from rewardlab.tui.drawing.source import listing, numbered
from rewardlab.tui.drawing.text import BLANK, dotted, heading, short, styled, wrapped
from rewardlab.tui.panes.keybar import KeyBar
from rewardlab.tui.panes.pane import Pane
from rewardlab.tui.theme import CURRENT, MUTED


class Brief(Pane[TaskBrief], can_focus=True):
    def __init__(self, brief: TaskBrief, spec: SessionSpec) -> None:
        super().__init__(brief)
        self._spec = spec

    def titles(self) -> tuple[Content, Content]:
        return dotted(styled(self.view.name), "what the designer is told"), BLANK

    def draw(self, width: int, height: int) -> list[Content]:
        task = self.view
        judged = "how often it succeeds" if task.has_success else "the task's own return"
        facts = {
            "Goal": task.goal or ("" if self._spec.goal else "None was given."),
            "Your goal": self._spec.goal or "",
            "Episode": f"At most {task.max_steps:,} steps. The agent is judged by {judged}.",
            "Stages": " ▸ ".join(task.milestones),
            "obs": task.observation,
            "action": task.actions,
            "reward": task.task_reward,
            "Events": ", ".join(task.events),
        }
        ranges = {name: f"{short(a)} to {short(b)}" for name, (a, b) in task.ranges.items()}
        context = "Your context" if self._spec.task.context else "The environment's source"
        sections = {
            "info": fact_rows(task.info, width, CURRENT),
            context: self._context_rows(width),
            "Ranges under random actions, for the rules designer": fact_rows(
                ranges, width, CURRENT
            ),
        }
        rows = fact_rows(facts, width, CURRENT)
        for name, body in sections.items():
            rows += [BLANK, heading(name, width), *body] if body else []
        return rows

    def _context_rows(self, width: int) -> list[Content]:
        if not (text := self.view.context):
            return []
        if self._spec.task.context:  # The user's own text, which need not be Python.
            return wrapped(text.rstrip(), width, MUTED)
        return [row for block in listing(numbered(text), width, {}) for row in block]


class BriefScreen(Screen[None]):
    BINDINGS: ClassVar = [
        Binding("escape,q,i", "dismiss", "back", tooltip="Go back"),
        Binding("ctrl+c", "dismiss", show=False),
        Binding("question_mark,f1", "app.help", "help", tooltip="Show help"),
    ]

    def __init__(self, brief: TaskBrief, spec: SessionSpec) -> None:
        super().__init__()
        self._brief = Brief(brief, spec)

    def compose(self) -> ComposeResult:
        yield self._brief
        yield KeyBar()
