"""Supervises a session: turns keys into commands for its runner."""

from typing import ClassVar

from textual.binding import Binding

from rewardlab.engine.errors import UsageError
from rewardlab.engine.events import Decision
from rewardlab.engine.text import plain
from rewardlab.sessions.inbox import Command, Decide, Dismiss, StopRun, StopSession, SwitchAuto
from rewardlab.sessions.store import Session
from rewardlab.tui.external_editor import edit_externally
from rewardlab.tui.feeds import LiveFeed
from rewardlab.tui.findings import Draft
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
        Binding("E", "edit_externally", show=False, tooltip="Edit it in $VISUAL or $EDITOR"),
        Binding("r", "re_prompt", "re-prompt", tooltip="Ask the designer for a change"),
        Binding("f", "repair", show=False, tooltip="Send it back for repair, with its findings"),
        Binding("x", "dismiss_finding", show=False, tooltip="Dismiss the finding, or restore it"),
        Binding("s", "stop_run", "stop early", tooltip="End the training run, keeping its result"),
        Binding("A", "switch_auto", "auto", tooltip="Switch auto mode, which accepts for you"),
        *LOOKING,
    ]

    def __init__(self, session: Session) -> None:
        super().__init__(session, LiveFeed(session))
        self.inspection.allowed = self.view.going
        self._checks_edits = self.feed.state.spec.method.checker != "off"
        self._editor: Editor | None = None
        self._review = self.view.review
        self._sent: Decision | None = None
        """A decision that the runner has not answered yet."""
        self._rejections_seen = len(self.feed.state.rejected_edits)
        # From the log, so that an edit that was rejected before a detach is still there.
        edits = (rejection.edit for rejection in reversed(self.feed.state.rejected_edits))
        self._kept = next((edit.text for edit in edits if edit.revision == self._review), None)
        self._words = ""
        self._stopping = False

    @property
    def draft(self) -> Draft | None:
        return self._editor.draft if self._editor and self._checks_edits else None

    def on_mount(self) -> None:
        self.redraw()
        self.call_after_refresh(self._prepare_to_edit)

    def on_editor_checked(self) -> None:
        self.redraw()

    def redraw(self) -> None:
        self._follow_review()
        self.inspection.allowed |= self.view.going  # It may have been resumed since it was opened.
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
            "repair": deciding and view.repairable,
            "dismiss_finding": view.going and view.finding is not None,
            "stop_run": view.training is not None and view.review is None and not view.writing,
            "switch_auto": view.going,
        }
        if self._editor and action in (
            *offered,
            "flip",
            "move",
            "leave",
            "pick",
            "unpick",
            "watch",
            "brief",
        ):
            return False
        return offered.get(action, super().check_action(action, parameters))

    def action_accept(self) -> None:
        self._decide(Decision(revision=self.view.selected, action="accept"))

    def finding_keys(self) -> list[str]:
        keys = super().finding_keys()
        if self.view.finding and self.view.going:
            keys.append("x restore" if self.view.finding.dismissed else "x dismiss")
        return [*keys, "f repair"] if self.view.repairable else keys

    def action_repair(self) -> None:
        self._decide(Decision(revision=self.view.selected, action="repair"))

    def action_dismiss_finding(self) -> None:
        if entry := self.view.finding:
            check, index = entry.id
            self._send(Dismiss(check=check, index=index, dismissed=not entry.dismissed))
            self.select(entry.id)  # It stays selected, so that the same key brings it back.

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

        notes = ["The edit that you kept will be lost."] if self._kept else []
        options = {"d": "Detach, and let it go on", "s": "Stop it"}
        self.app.push_screen(Choice("This session is still going", options, notes), chosen)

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
            self._close_editor(keep=self._kept if text == before else text)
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
            self._close_editor(keep=None)
        elif self._decide(Decision(revision=review, action="edit", text=text)):
            self._editor.validating()
            self.refresh_footer()

    def on_text_box_cancelled(self) -> None:
        if not self._editor or self._sent:
            return
        text = self._editor.area.text
        if self._is_unchanged(text):
            self._close_editor(keep=None)
            return

        def chosen(key: str | None) -> None:
            if key:
                self._close_editor(keep=text if key == "k" else None)

        options = {"k": "Keep it for later: e returns to it", "d": "Discard it"}
        self.app.push_screen(Choice("Your edit is not submitted", options), chosen)

    def _text_to_edit(self) -> str:
        candidates = (self.view.revision, self.view.previous)
        sources = (other.revision.source for other in candidates if other)
        return self._kept or plain(next(filter(None, sources), EMPTY_REWARD))

    def _is_unchanged(self, text: str) -> bool:
        revision = self.view.revision
        return revision is not None and text.rstrip() == plain(revision.revision.source).rstrip()

    async def _open_editor(self, text: str) -> None:
        unchanged, finding = self._is_unchanged(text), self.view.finding
        inspection = self.inspection if self._checks_edits else None
        report = self.view.report if unchanged else None
        self._editor = editor = Editor(self.view.selected, text, inspection, report)
        await self.query_one("#reward").mount(editor)
        self.add_class("-editing")
        known = [r.failure for r in self.feed.state.rejected_edits if r.edit.text == text]
        if self.view.revision and self.view.revision.failure and unchanged:
            known.append(self.view.revision.failure)
        if known:
            editor.rejected(known[-1])
        elif unchanged and finding and finding.finding.lines:
            editor.go_to(finding.finding.lines[0])
        self.redraw()

    def _close_editor(self, *, keep: str | None) -> None:
        self._kept = keep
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
            self._close_editor(keep=None)
        elif self._editor:
            self._editor.orphaned()
        if review is not None:
            self._pinned = None
            self.call_after_refresh(self._prepare_to_edit)

    async def _prepare_to_edit(self) -> None:
        if self._review is not None and self._checks_edits:
            await self.inspection.warm_up()

    def _note(self) -> str:
        if self._stopping:
            return "Stopping…"
        return "edit kept (e)" if self._kept and not self._editor else ""

    def _decide(self, decision: Decision) -> bool:
        self._sent = decision if self._send(Decide(decision=decision)) else None
        self.refresh_footer()
        return self._sent is not None

    def _send(self, command: Command) -> bool:
        try:
            self.session.send(command)
        except OSError as error:
            self._warn(f"Can't reach the runner: {error}")
            return False
        return True

    def _warn(self, message: str) -> None:
        self.notify(plain(message), severity="warning", timeout=8, markup=False)
