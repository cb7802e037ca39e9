"""The form for a new session, beside a preview of its task."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import AsyncExitStack
from dataclasses import replace
from typing import ClassVar, TypeVar

from textual import on, work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal
from textual.screen import Screen

from rewardlab.engine.diagnosis.report import Script
from rewardlab.engine.errors import RewardlabError
from rewardlab.engine.inspector import Inspector, open_inspector
from rewardlab.engine.reward.static import EMPTY_REWARD
from rewardlab.engine.spec import SessionSpec
from rewardlab.engine.tasks.catalog import TASKS, runs_on_kernel
from rewardlab.engine.tasks.resolve import resolve_task
from rewardlab.sessions.settings import load_settings
from rewardlab.tui.panes.form import Form
from rewardlab.tui.panes.keybar import KeyBar
from rewardlab.tui.panes.task_picker import TaskPicker
from rewardlab.tui.panes.task_preview import Preview, TaskPreview
from rewardlab.tui.theme import BAD, CURRENT

Outcome = TypeVar("Outcome")
SETTLE_SECONDS = 0.25
"""A task that the cursor only passes over is not loaded."""
UNTRIED = "ctrl+t tries it out and shows it here. That runs its code."


class NewSessionScreen(Screen[SessionSpec | None]):
    """Answers with the spec of a session that can run, or None for Esc."""

    BINDINGS: ClassVar = [
        Binding("enter", "start", "start", id="new.start", tooltip="Start the session"),
        Binding("ctrl+j,ctrl+s", "start", show=False, id="new.submit"),
        # Acted on at once, so that text which a slow link delivers with them lands in its field.
        Binding("tab", "app.focus_next", "next field", priority=True, id="new.next"),
        Binding("shift+tab", "app.focus_previous", show=False, priority=True, id="new.previous"),
        Binding(
            "ctrl+t",
            "try_out",
            "try the task",
            id="new.try",
            tooltip="Try the task out and preview it, which runs its code",
        ),
        Binding(
            "pagedown",
            "page(1)",
            show=False,
            priority=True,
            id="new.more",
            tooltip="Scroll the preview",
        ),
        Binding("pageup", "page(-1)", show=False, priority=True, id="new.less"),
        Binding("escape", "back", "back", id="new.back", tooltip="Cancel the start, or go back"),
        Binding("f1,question_mark", "app.help", "help", id="help", tooltip="Show help"),
    ]
    HELP = "The form starts from your settings, which also give all that\nit doesn't ask for."
    AUTO_FOCUS = "#task"
    CSS_PATH = "browsing.tcss"

    def __init__(self) -> None:
        super().__init__()
        self.VERTICAL_BREAKPOINTS = [(0, "-short"), (40, "-tall")]
        self._form, self._preview = Form(load_settings()), TaskPreview(Preview())
        self._previews: dict[str, Preview] = {}
        self._stack = AsyncExitStack()
        self._inspector: Inspector | None = None
        self._starting = False

    def compose(self) -> ComposeResult:
        yield Horizontal(self._form, self._preview)
        yield KeyBar()

    def on_mount(self) -> None:
        self._show_task()

    async def on_unmount(self) -> None:
        await self._stack.aclose()

    @on(TaskPicker.Picked)
    def _show_task(self) -> None:
        name = self._form.picker.task_name
        self.workers.cancel_group(self, "preview")
        if name in self._previews:
            self._preview.show(self._previews[name])
        elif name in TASKS:
            self._load(name, None)
        else:
            self._preview.show(Preview(name, note=UNTRIED))

    def action_try_out(self) -> None:
        choices = self._form.choices
        self._load(choices.task, choices.success)

    @work(exclusive=True, group="preview")
    async def _load(self, name: str, success: str | None) -> None:
        entry = TASKS.get(name)
        preview = Preview(entry.name, entry.goal) if entry else Preview(name)
        self._preview.show(replace(preview, note="Loading…" if entry else "Trying it out…"))
        await asyncio.sleep(SETTLE_SECONDS)
        try:
            task = await _abandonable(lambda: resolve_task(name, success=success))
            inspector = await self._serving()
            preview = replace(preview, brief=await inspector.describe(task))
            if runs_on_kernel(task):
                levels = await inspector.trace(task, EMPTY_REWARD, [Script(level=0, actions=())])
                preview = replace(preview, level=levels[0])
            if entry and not success:  # The user's own may change before they come back to it.
                self._previews[name] = preview
        except (RewardlabError, OSError) as error:
            preview = replace(preview, problem=str(error))
        self._preview.show(preview)

    async def _serving(self) -> Inspector:
        if not self._inspector:
            self._inspector = await self._stack.enter_async_context(open_inspector())
        return self._inspector

    def action_page(self, by: int) -> None:
        self._preview.scroll_relative(y=by * (self._preview.size.height - 2), animate=False)

    def action_back(self) -> None:
        if self.workers.cancel_group(self, "start"):
            self._form.say("Cancelled.", CURRENT)
        else:
            self.dismiss(None)

    def action_start(self) -> None:
        if not self._starting:
            self._starting = True
            self._start()

    @work(group="start")
    async def _start(self) -> None:
        self._form.say("Checking that it can run… Esc cancels.", CURRENT)
        try:
            self.dismiss(await _abandonable(self._form.choices.spec))
        except (RewardlabError, OSError) as error:
            self._form.say(f"✗ {error}", BAD)
        finally:
            self._starting = False


async def _abandonable(call: Callable[[], Outcome]) -> Outcome:
    """As `asyncio.to_thread`, except that quitting doesn't wait for the call to return."""
    outcome: Future[Outcome] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(call())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return await asyncio.wrap_future(outcome)
