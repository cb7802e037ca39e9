"""The form for a new session."""

import asyncio
from dataclasses import dataclass

from textual import on, work
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.message import Message
from textual.widget import Widget
from textual.widgets import Button, Input, Label, Select, Static

from rewardlab.engine.errors import RewardlabError
from rewardlab.engine.spec import SessionSpec
from rewardlab.engine.tasks.catalog import TASKS
from rewardlab.engine.tasks.resolve import resolve_task
from rewardlab.sessions.launch import make_spec
from rewardlab.tui.drawing.text import styled
from rewardlab.tui.theme import BAD, CURRENT, MUTED

FIRST_TASK = "MiniGrid-BlockedUnlockPickup-v0"
"""Offered first because the reward matters there: the control doesn't solve it."""
OTHER = "other"
AUTO_CHOICES = [("off: you review each revision", False), ("on: each is accepted", True)]
FIELDS = {
    "own": ("Which", "A Gymnasium id, file.py:factory or a TOML task file"),
    "goal": ("Goal", "Optional: what the agent should do, in your words"),
    "success": ("Success", "Optional: an expression, such as obs[0] >= 0.5"),
    "model": ("Designer", "Anthropic if there is a key, else rules"),
}


class Form(Vertical):
    @dataclass
    class Filled(Message):
        spec: SessionSpec

    def __init__(self) -> None:
        super().__init__(id="form")
        self.border_title = "New session"
        tasks = [("Your own…", OTHER), *((task.name, task.id) for task in TASKS.values())]
        self.task_list = Select(tasks, value=FIRST_TASK, allow_blank=False, compact=True)
        self._auto = Select(AUTO_CHOICES, allow_blank=False, compact=True)
        self._about, self._verdict = Static(id="about"), Static(id="verdict")
        self._inputs = {
            name: Input(placeholder=hint, compact=True, id=name)
            for name, (_, hint) in FIELDS.items()
        }
        self._rows = {name: _row(FIELDS[name][0], box) for name, box in self._inputs.items()}
        self._trying = False

    def compose(self) -> ComposeResult:
        yield _row("Task", self.task_list)
        yield self._about
        yield from self._rows.values()
        yield Static(styled("rules, anthropic:NAME, openai:NAME or command:COMMAND", MUTED))
        yield _row("Auto", self._auto)
        yield _row("", Button("Start", variant="primary", compact=True))
        yield self._verdict

    def on_mount(self) -> None:
        for box in self._inputs.values():
            box.cursor_blink = False

    @on(Select.Changed)
    def _show_task(self, event: Select.Changed) -> None:
        entry = TASKS.get(str(self.task_list.value))
        self._about.update(styled(entry.goal if entry else "", MUTED))
        self._about.display, self._rows["own"].display = bool(entry), not entry
        if not entry and event.select is self.task_list:
            self._inputs["own"].focus()

    @on(Button.Pressed)
    @on(Input.Submitted)
    def _submit(self) -> None:
        typed = {name: box.value.strip() or None for name, box in self._inputs.items()}
        task = typed["own"] if self.task_list.value == OTHER else str(self.task_list.value)
        if not task:
            self._say("✗ Name the task.", BAD)
            self._inputs["own"].focus()
        elif not self._trying:
            self._trying = True
            self._say("Trying the task out…", CURRENT)
            self._try_out(task, typed, auto=self._auto.value is True)

    @work
    async def _try_out(self, task: str, typed: dict[str, str | None], *, auto: bool) -> None:
        def spec() -> SessionSpec:
            resolved = resolve_task(task, success=typed["success"])
            return make_spec(resolved, goal=typed["goal"], model=typed["model"], auto=auto)

        try:
            # In a thread: it takes seconds, and runs an event loop of its own.
            self.post_message(self.Filled(await asyncio.to_thread(spec)))
            self._say("", "")
        except (RewardlabError, OSError) as error:
            self._say(f"✗ {error}", BAD)
        finally:
            self._trying = False

    def _say(self, text: str, style: str) -> None:
        self._verdict.update(styled(text, style))
        self._verdict.display = bool(text)


def _row(label: str, field: Widget) -> Horizontal:
    return Horizontal(Label(label), field)
