"""Supervises a session: turns keys into commands for its runner."""

from typing import ClassVar

from textual.binding import Binding

from rewardlab.engine.errors import UsageError
from rewardlab.engine.events import Decision
from rewardlab.engine.text import plain
from rewardlab.sessions.inbox import Command, Decide, StopRun, StopSession, SwitchAuto
from rewardlab.sessions.store import Session
from rewardlab.tui.external_editor import edit_externally
from rewardlab.tui.feeds import LiveFeed
from rewardlab.tui.panes.editor import Editor
from rewardlab.tui.screens.dialogs import Choice, RePrompt
from rewardlab.tui.screens.session import LOOKING, SessionScreen
from rewardlab.tui.view import View

EMPTY_REWARD = """\
def reward_fn(obs, action, reward, terminated, truncated, info, state):
    return reward, state
"""


class LiveScreen(SessionScreen):
    BINDINGS: ClassVar = [
        Binding("a", "accept", "accept", tooltip="Accept the revision and probe it"),
        Binding("e", "edit", "edit", tooltip="Edit it here: ctrl+s submits, Esc cancels"),
        Binding("E", "edit_externally", "editor", tooltip="Edit it in $VISUAL or $EDITOR"),
        Binding("r", "re_prompt", "re-prompt", tooltip="Ask the designer for a change"),
        Binding("s", "stop_run", "stop early", tooltip="End the training run, keeping its result"),
        Binding("A", "switch_auto", "auto", tooltip="Switch auto mode, which accepts for you"),
        *LOOKING,
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(LiveFeed(session))
        self._session = session
        self._editor: Editor | None = None
        self._review = self.view.review
        self._sent: Decision | None = None
        """A decision that the runner has not answered yet."""
        self._rejections_seen = len(self.feed.state.rejected_edits)
        # From the log, so that an edit that was rejected before a detach is still there.
        edits = (rejection.edit for rejection in reversed(self.feed.state.rejected_edits))
        self._draft = next((edit.text for edit in edits if edit.revision == self._review), None)
        self._words = ""
        self._stopping = False

    def on_mount(self) -> None:
        self.redraw()

    def redraw(self) -> None:
        self._follow_review()
        self.status_line.note = self._note()
        super().redraw()
        if self._stopping and not self.view.going and self.is_active:
            self._stopping = False
            self.dismiss()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        view, revision = self.view, self.view.revision
        deciding = view.review == view.selected and not self._sent
        offered = {
            "accept": deciding and revision is not None and not revision.failure,
            "edit": deciding,
            "edit_externally": deciding,
            "re_prompt": deciding,
            "stop_run": view.training is not None and view.review is None and not view.writing,
            "switch_auto": view.going,
        }
        if self._editor and action in (*offered, "flip", "move", "leave"):
            return False
        return offered.get(action, super().check_action(action, parameters))

    def action_accept(self) -> None:
        self._decide(Decision(revision=self.view.selected, action="accept"))

    def action_re_prompt(self) -> None:
        revision = self.view.selected

        def answered(answer: tuple[str, bool] | None) -> None:
            self._words, send = answer or ("", False)
            if send and self.view.review != revision:
                self._warn(f"The review of r{revision} has closed. Press r at the next one.")
            elif send:
                self._decide(Decision(revision=revision, action="re-prompt", text=self._words))
                self._words = ""

        self.app.push_screen(RePrompt(revision, self.feed.state.spec.model, self._words), answered)

    def action_switch_auto(self) -> None:
        self._send(SwitchAuto(on=not self.feed.state.auto))

    def action_stop_run(self) -> None:
        if run := self.view.training:
            self._send(StopRun(key=run.key))

    def action_leave(self) -> None:
        if not self.view.going or self._stopping:
            self.dismiss()
            return

        def chosen(key: str | None) -> None:
            if key == "d":
                self.dismiss()
            elif key == "s":
                self._stopping = self._send(StopSession())
                self.redraw()

        note = "The edit that you kept will be lost." if self._draft else ""
        options = {"d": "Detach, and let it go on", "s": "Stop it"}
        self.app.push_screen(Choice("This session is still going", options, note), chosen)

    async def action_edit(self) -> None:
        await self._open_editor(self._text_to_edit())

    async def action_edit_externally(self) -> None:
        before = self._text_to_edit()
        try:
            text, exit_code = edit_externally(self.app, before, f"r{self.view.selected}.py")
        except UsageError as error:
            self._warn(str(error))
            return
        if exit_code:
            self._warn(f"The editor exited with code {exit_code}, so nothing was submitted.")
            self._close_editor(draft=self._draft if text == before else text)
        else:
            # Submitted from the editor pane, where a rejected edit then waits with its cause.
            await self._open_editor(text)
            self.on_text_box_submitted()

    def on_text_box_submitted(self) -> None:
        if not self._editor or self._sent:
            return
        text, review = self._editor.area.text, self.view.review
        if review is None:
            self._editor.orphaned()
        elif self._is_unchanged(text):
            self.notify("Nothing was changed.")
            self._close_editor(draft=None)
        elif self._decide(Decision(revision=review, action="edit", text=text)):
            self._editor.validating()
            self.refresh_footer()

    def on_text_box_cancelled(self) -> None:
        if not self._editor or self._sent:
            return
        text = self._editor.area.text
        if self._is_unchanged(text):
            self._close_editor(draft=None)
            return

        def chosen(key: str | None) -> None:
            if key:
                self._close_editor(draft=text if key == "k" else None)

        options = {"k": "Keep it for later: e returns to it", "d": "Discard it"}
        self.app.push_screen(Choice("Your edit is not submitted", options), chosen)

    def _text_to_edit(self) -> str:
        candidates = (self.view.revision, self.view.previous)
        sources = (other.revision.source for other in candidates if other)
        return self._draft or plain(next(filter(None, sources), EMPTY_REWARD))

    def _is_unchanged(self, text: str) -> bool:
        revision = self.view.revision
        return revision is not None and text.rstrip() == plain(revision.revision.source).rstrip()

    async def _open_editor(self, text: str) -> None:
        self._editor = editor = Editor(self.view.selected, text)
        await self.query_one("#reward").mount(editor)
        self.add_class("-editing")
        known = [r.failure for r in self.feed.state.rejected_edits if r.edit.text == text]
        if self.view.revision and self.view.revision.failure and self._is_unchanged(text):
            known.append(self.view.revision.failure)
        if known:
            editor.rejected(known[-1])
        self.redraw()

    def _close_editor(self, *, draft: str | None) -> None:
        self._draft = draft
        if self._editor:
            self._editor.remove()
            self._editor = None
            self.remove_class("-editing")
            self.code.focus()
        self.call_later(self.redraw)

    def _follow_review(self) -> None:
        """Act on the runner's answer, or on a decision that was made elsewhere."""
        state, sent = self.feed.state, self._sent
        for rejection in state.rejected_edits[self._rejections_seen :]:
            if rejection.edit == sent and self._editor:
                self._editor.rejected(rejection.failure)
                self._sent = None
        self._rejections_seen = len(state.rejected_edits)

        review = View(state, self.feed.status).review
        if review == self._review:
            return
        self._review, self._sent = review, None
        made = state.revisions[sent.revision].decision if sent else None
        if made and made.decision == sent:
            self._close_editor(draft=None)
        elif self._editor:
            self._editor.orphaned()
        if review is not None:
            self._pinned = None

    def _note(self) -> str:
        if self._stopping:
            return "Stopping…"
        return "edit kept (e)" if self._draft and not self._editor else ""

    def _decide(self, decision: Decision) -> bool:
        self._sent = decision if self._send(Decide(decision=decision)) else None
        self.refresh_footer()
        return self._sent is not None

    def _send(self, command: Command) -> bool:
        try:
            self._session.send(command)
        except OSError as error:
            self._warn(f"Can't reach the runner: {error}")
            return False
        return True

    def _warn(self, message: str) -> None:
        self.notify(plain(message), severity="warning", timeout=8, markup=False)
