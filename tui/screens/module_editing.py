"""The part of the pool screen that edits a module, and never loses what was typed for one."""

from textual.containers import Container
from textual.timer import Timer

from rewardlab.engine.designers.redaction import Redactor
from rewardlab.engine.errors import UsageError
from rewardlab.engine.pool.modules import Module, Steer
from rewardlab.engine.text import plain
from rewardlab.sessions.inbox import SteerModule
from rewardlab.tui.external_editor import edit_externally
from rewardlab.tui.panes.editor import Editor
from rewardlab.tui.screens.board import Board
from rewardlab.tui.screens.dialogs import ask_about_unsent_edit
from rewardlab.tui.screens.reviewing import SAVE_SECONDS
from rewardlab.tui.screens.session import SessionScreen

SETTLED = "The search is over. Your text is kept; fork the session to change its pool."


class ModuleEditingScreen(Board):
    def __init__(self, host: SessionScreen) -> None:
        super().__init__(host)
        self.session = host.session
        self.editor: Editor | None = None
        self.slot = Container(id="module")
        """Holds the module's code, and the editor in its place."""
        self._module = Module(name="none", source="")
        self._sent: Steer | None = None
        self._answers_before = (0, 0)
        self._kept: dict[str, str | None] = {}
        self._unsaved: set[str] = set()
        self._saving: Timer | None = None

    @property
    def can_steer(self) -> bool:
        return self.supervisor is not None and self.view.going and not self.view.state.final

    def steer(self, steer: Steer) -> bool:
        return self.supervisor is not None and self.supervisor.send(SteerModule(steer=steer))

    def kept(self, module: Module) -> str | None:
        """An edit that hasn't counted yet."""
        if module.name not in self._kept:
            self._kept[module.name] = self.session.draft(0, _kind(module.name))
        text = self._kept[module.name]
        return None if text is None or _is_same(text, module) else text

    def on_unmount(self) -> None:
        self.save_typing()

    def redraw(self) -> None:
        self._follow_answer()
        super().redraw()

    async def edit(self, module: Module, text: str | None = None) -> None:
        text = (self.kept(module) or module.source) if text is None else text
        self._module, self.editor = module, Editor(module.name, text, None, None)
        await self.slot.mount(self.editor)
        self.add_class("-editing")
        if self.has_class("-narrow") or self.zoomed:
            self.zoom(self.slot)
        self.editor.area.focus()
        known = [
            each.failure for each in self.view.state.pool.rejected if each.steer.source == text
        ]
        if known:
            self.editor.rejected(known[-1])
        self.redraw()

    async def edit_externally(self, module: Module) -> None:
        before = self.kept(module) or plain(module.source)
        try:
            text, exit_code = edit_externally(self.app, before, f"{module.name}.py")
        except UsageError as error:
            self.host.warn(str(error))
            return
        self._keep(module, text)
        if exit_code:
            self.host.warn(f"The editor exited with code {exit_code}, so nothing was submitted.")
            self.redraw()
        else:
            # Submitted from the editor pane, where a rejected edit then waits with its cause.
            await self.edit(module, text)
            self.on_text_box_submitted()

    def on_text_area_changed(self) -> None:
        if self.editor:
            self._keep(self._module, self.editor.area.text)

    def on_text_box_submitted(self) -> None:
        if not self.editor or self._sent:
            return
        text, pool = self.editor.area.text, self.view.state.pool
        self._keep(self._module, text)
        self.save_typing()
        if _is_same(text, self._module):
            self.notify("Nothing was changed.")
            self._close_editor(keep=False)
        elif not self.can_steer:
            self._hold_up(self.editor)
        elif self.steer(steer := Steer(name=self._module.name, source=text)):
            self._sent = steer.but(source=Redactor().hide(text))  # As the log will have it.
            self._answers_before = (len(pool.steers), len(pool.rejected))
            self.editor.validating()

    def on_text_box_cancelled(self) -> None:
        if not self.editor or self._sent:
            return
        if _is_same(self.editor.area.text, self._module):
            self._close_editor(keep=False)
        else:
            ask_about_unsent_edit(self.app, lambda keep: self._close_editor(keep=keep))

    def save_typing(self) -> None:
        self._saving = None
        try:
            while self._unsaved and self.session.folder.is_dir():
                name = self._unsaved.pop()
                self.session.save_draft(0, self._kept[name], _kind(name))
        except OSError as error:
            if self.editor:
                self.editor.held_up(f"What you type can't be saved for later: {error.strerror}.")

    def _keep(self, module: Module, text: str | None) -> None:
        self._kept[module.name] = None if text is None or _is_same(text, module) else text
        self._unsaved.add(module.name)
        self._saving = self._saving or self.set_timer(SAVE_SECONDS, self.save_typing)

    def _follow_answer(self) -> None:
        if not (self.editor and self._sent):
            return
        pool, (taken, refused) = self.view.state.pool, self._answers_before
        failures = [each.failure for each in pool.rejected[refused:] if each.steer == self._sent]
        if any(each.steer == self._sent for each in pool.steers[taken:]):
            self._close_editor(keep=False)
        elif failures:
            self.editor.rejected(failures[-1])
        elif not self.view.going:
            self._hold_up(self.editor)
        else:
            return
        self._sent = None

    def _hold_up(self, editor: Editor) -> None:
        is_over = self.view.state.final is not None
        editor.held_up(SETTLED if is_over else "The session has no runner. Your text is kept.")

    def _close_editor(self, *, keep: bool) -> None:
        if not (editor := self.editor):
            return
        self._keep(self._module, editor.area.text if keep else None)
        self.editor = None
        editor.remove()
        self.remove_class("-editing")
        self.zoom(None)


def _kind(name: str) -> str:
    return f"module-{name}"


def _is_same(text: str, module: Module) -> bool:
    return text.rstrip() == plain(module.source).rstrip()
