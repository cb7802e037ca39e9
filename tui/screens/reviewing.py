"""The part of the live screen that answers reviews, and never loses what was typed for one."""

from collections.abc import Iterable

from textual.binding import Binding
from textual.timer import Timer

from rewardlab.engine.designers.redaction import Redactor
from rewardlab.engine.errors import UsageError
from rewardlab.engine.events import Decision, DecisionMade
from rewardlab.engine.reward.static import EMPTY_REWARD
from rewardlab.engine.text import plain
from rewardlab.sessions.inbox import Command, Decide
from rewardlab.sessions.store import Session
from rewardlab.tui.copying import Copyable
from rewardlab.tui.drawing.text import DECIDED
from rewardlab.tui.external_editor import edit_externally
from rewardlab.tui.feeds import Feed
from rewardlab.tui.findings import Draft
from rewardlab.tui.panes.editor import Editor
from rewardlab.tui.screens.dialogs import RePrompt, ask_about_unsent_edit
from rewardlab.tui.screens.session import SessionScreen
from rewardlab.tui.unsent import Unsent
from rewardlab.tui.view import View

SAVE_SECONDS = 0.3
EAGER_SECONDS = 0.02
"""Between looks at the log, just after a command."""

DECIDING = [
    Binding("a", "accept", "accept", tooltip="Accept the revision and probe it"),
    Binding("e", "edit", "edit", tooltip="Edit it here"),
    Binding("E", "edit_externally", show=False, tooltip="Edit it in $VISUAL or $EDITOR"),
    Binding("r", "re_prompt", "re-prompt", tooltip="Re-prompt: ask the designer for a change"),
    Binding("X", "reject", "reject", tooltip="Reject the candidate, spending no probe"),
    Binding("f", "repair", show=False, tooltip="Send it back for repair, with its findings"),
]


class ReviewingScreen(SessionScreen):
    def __init__(self, session: Session, feed: Feed) -> None:
        super().__init__(session, feed)
        self.editor: Editor | None = None
        self._checks_edits = feed.state.spec.method.checker != "off"
        self._review = self.view.review
        self._undecided = set(feed.state.open_reviews)
        self._sent: dict[int, Decision] = {}
        self.unanswered: set[int] = set()
        """The reviews whose decision the runner has yet to take or turn down."""
        self._accepted: set[int] = set()
        """Here, and their curves have yet to begin."""
        self._edited: int | None = None
        """The screen stays with this candidate until the edit of it is a revision."""
        self._rejections_seen = len(feed.state.rejected_edits)
        self._edit = Unsent(session, feed.state, "edit", self.warn)
        self._words = Unsent(session, feed.state, "re-prompt", self.warn)
        self._saving: Timer | None = None
        self._turn_to(self._review)

    @property
    def _awaiting_answer(self) -> bool:
        return self._review in self.unanswered

    @property
    def draft(self) -> Draft | None:
        return self.editor.draft if self.editor and self._checks_edits else None

    def on_mount(self) -> None:
        self.call_after_refresh(self._return_to_typing)
        self.call_after_refresh(self._prepare_to_edit)

    async def on_unmount(self) -> None:
        self.save_typing()

    def on_editor_checked(self) -> None:
        self.redraw()

    def redraw(self) -> None:
        self._follow_review()
        super().redraw()

    def has_an_answer(self) -> bool:
        revisions = self.feed.state.revisions
        begun = {n for n in self._accepted if any(run.curve for run in revisions[n].runs)}
        self._accepted -= begun
        return bool(begun)

    def notes(self) -> list[str]:
        kept = ["edit kept (e)"] if self._edit.text is not None and not self.editor else []
        kept += ["words kept (r)"] if self._words.text and not self._awaiting_answer else []
        return [*(kept if self.view.going else ()), *super().notes()]

    def copyables(self) -> list[Copyable]:
        return [
            *super().copyables(),
            Copyable("e", "your unsent edit", self._edit.text),
            Copyable("w", "your unsent re-prompt", self._words.text),
        ]

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        view, revision = self.view, self.view.revision
        deciding = view.review == view.selected and not self._awaiting_answer
        offered = {
            "accept": deciding and revision is not None and not revision.failure,
            "edit": deciding,
            "edit_externally": deciding,
            "re_prompt": deciding,
            "reject": deciding and view.parallel,
            "repair": deciding and view.repairable,
        }
        return offered[action] if action in offered else super().check_action(action, parameters)

    def action_accept(self) -> None:
        self._accepted.add(self.view.selected)
        self._decide(Decision(revision=self.view.selected, action="accept"))

    def action_reject(self) -> None:
        self._decide(Decision(revision=self.view.selected, action="reject"))

    def action_repair(self) -> None:
        self._decide(Decision(revision=self.view.selected, action="repair"))

    def action_re_prompt(self) -> None:
        revision = self.view.selected

        def typed(words: str) -> None:
            self._keep(self._words, revision, words if words.strip() else None)

        def answered(answer: tuple[str, bool] | None) -> None:
            words, send = answer or ("", False)
            typed(words)
            if send and self.view.review != revision:
                self.warn(f"The review of r{revision} has closed. Press r at the next one.")
            elif send:
                self._decide(Decision(revision=revision, action="re-prompt", text=words))
            self.redraw()

        model, words = self.feed.state.spec.model, self._words.text or ""
        self.app.push_screen(RePrompt(revision, model, words, typed), answered)

    async def action_edit(self) -> None:
        await self._open_editor(self._text_to_edit())

    async def action_edit_externally(self) -> None:
        before = self._text_to_edit()
        try:
            text, exit_code = edit_externally(self.app, before, f"r{self.view.selected}.py")
        except UsageError as error:
            self.warn(str(error))
            return
        if exit_code:
            self.warn(f"The editor exited with code {exit_code}, so nothing was submitted.")
            self._close_editor(keep=self._edit.text if text == before else text)
        else:
            # Submitted from the editor pane, where a rejected edit then waits with its cause.
            await self._open_editor(text)
            self.on_text_box_submitted()

    def on_text_area_changed(self) -> None:
        if self.editor:
            text = self.editor.area.text
            self._keep(self._edit, self.view.selected, None if self._is_unchanged(text) else text)

    def on_text_box_submitted(self) -> None:
        if not self.editor or self._awaiting_answer:
            return
        text, review = self.editor.area.text, self.view.review
        self.on_text_area_changed()
        if review is None:
            self._explain_closure()
        elif self._is_unchanged(text):
            self.notify("Nothing was changed.")
            self._close_editor(keep=None)
        elif self._decide(Decision(revision=review, action="edit", text=text)):
            self.editor.validating()

    def on_text_box_cancelled(self) -> None:
        if not self.editor or self._awaiting_answer:
            return
        text = self.editor.area.text
        if self._is_unchanged(text):
            self._close_editor(keep=None)
            return
        ask_about_unsent_edit(
            self.app, lambda keep: self._close_editor(keep=text if keep else None)
        )

    def save_typing(self) -> None:
        self._saving = None
        self._edit.save()
        self._words.save()

    def send(self, command: Command) -> bool:
        try:
            self.session.send(command)
        except OSError as error:
            self.warn(f"Can't reach the runner: {error}")
            return False
        self.set_interval(EAGER_SECONDS, self.poll, repeat=25)
        return True

    def _keep(self, unsent: Unsent, revision: int, text: str | None) -> None:
        # A revision that is still being written has no number under which to find the text again.
        unsent.set(min(revision, len(self.feed.state.revisions) - 1), text)
        # Not put off by each key, or steady typing would never be saved.
        self._saving = self._saving or self.set_timer(SAVE_SECONDS, self.save_typing)

    async def _return_to_typing(self) -> None:
        if self._edit.text is not None and self._edit.revision == self._review:
            await self.action_edit()
        elif self._words.text and self._words.revision == self._review:
            self.action_re_prompt()

    def _text_to_edit(self) -> str:
        candidates = (self.view.revision, self.view.previous)
        sources = (other.revision.source for other in candidates if other)
        return self._edit.text or plain(next(filter(None, sources), EMPTY_REWARD))

    def _is_unchanged(self, text: str) -> bool:
        revision = self.view.revision
        return revision is not None and text.rstrip() == plain(revision.revision.source).rstrip()

    async def _open_editor(self, text: str) -> None:
        unchanged, finding = self._is_unchanged(text), self.view.finding
        inspection = self.inspection if self._checks_edits else None
        report = self.view.report if unchanged else None
        self.editor = editor = Editor(f"r{self.view.selected}", text, inspection, report)
        if self.zoomed is not self.code:
            self.zoom(None)
        await self.query_one("#reward").mount(editor)
        self.add_class("-editing")
        known = [r.failure for r in self.feed.state.rejected_edits if r.edit.text == text]
        if self.view.revision and self.view.revision.failure and unchanged:
            known.append(self.view.revision.failure)
        if known:
            editor.rejected(known[-1])
        elif unchanged and finding and finding.finding.lines:
            editor.go_to(finding.finding.lines[0])
        elif not unchanged and text == self._edit.text and self.view.revision:
            editor.go_to_last_change(plain(self.view.revision.revision.source))
        self.redraw()

    def _close_editor(self, *, keep: str | None) -> None:
        self._edit.set(self._edit.revision if self.editor else self.view.selected, keep)
        self._edit.save()
        if self.editor:
            self.editor.remove()
            self.editor = None
            self.remove_class("-editing")
            self.code.focus()
        self.call_later(self.redraw)

    def _follow_review(self) -> None:
        """Act on the runner's answer, or on a decision that was made elsewhere."""
        state = self.feed.state
        for rejection in state.rejected_edits[self._rejections_seen :]:
            if rejection.edit == self._sent.get(rejection.edit.revision) and self.editor:
                self.editor.rejected(rejection.failure)
                self.unanswered.discard(rejection.edit.revision)
        self._rejections_seen = len(state.rejected_edits)
        for number in self._undecided.difference(state.open_reviews):
            if made := state.revisions[number].decision:
                self._settle(made)
        self._undecided = set(state.open_reviews)
        self._follow_edit()

        view = View(state, self.feed.status, self.pinned)
        self.unanswered.intersection_update(view.reviews)
        if view.review == self._review:
            return
        self._review = view.review
        if view.review is None:
            self._explain_closure()
            return
        if self.editor:
            self.editor.reopened(view.review)
        else:
            self._turn_to(view.review)
        if self.editor or not view.parallel:  # One candidate among many doesn't interrupt reading.
            self.pinned = view.review if view.parallel else None
        self.call_after_refresh(self._prepare_to_edit)

    def _follow_edit(self) -> None:
        if self._edited is None or self.pinned != self._edited:
            self._edited = None
            return
        for later in self.feed.state.revisions[self._edited :]:
            if later.revision.parents == (self._edited,):
                self.pinned = later.revision.id

    def _turn_to(self, review: int | None) -> None:
        if review is not None:
            for unsent in (self._edit, self._words):
                unsent.turn_to(review, self.feed.state.open_reviews)

    def _settle(self, made: DecisionMade) -> None:
        decision = made.decision
        sent, in_hand = self._sent.pop(decision.revision, None), decision.revision == self._review
        if self.view.parallel and decision.revision == self.view.selected:
            self.pinned = View(self.feed.state, self.feed.status, decision.revision).next_review
        if decision == sent and decision.action == "edit":
            self._close_editor(keep=None)
            if self.view.parallel:
                self.pinned = self._edited = decision.revision
        elif decision == sent and decision.action == "re-prompt":
            if self._words.revision == decision.revision:
                self._words.set(decision.revision, None)
        elif decision != sent and (sent or (in_hand and made.by == "person")):
            where = "by auto mode" if made.by == "auto" else "in another viewer"
            news = f"r{decision.revision} was {DECIDED[decision.action]} {where}"
            news += " before your answer came." if sent else "."
            typed = self._edit.text is not None or self._words.text
            self.warn(news + (" What you typed is kept for the next review." if typed else ""))
        self._edit.save(again=True)
        self._words.save(again=True)

    def _explain_closure(self) -> None:
        if self.editor and self.feed.state.open_reviews:
            self.editor.held_up("The session has no runner. Your text is kept.")
        elif self.editor:
            self.editor.held_up("The review has closed. Your text can go to the next one.")

    async def _prepare_to_edit(self) -> None:
        if self._review is not None and self._checks_edits and self.inspection.allowed:
            await self.inspection.warm_up()

    def _decide(self, decision: Decision) -> bool:
        self.decide([decision])
        return decision.revision in self.unanswered

    def decide(self, decisions: Iterable[Decision]) -> None:
        self.save_typing()
        for decision in decisions:
            if not self.send(Decide(decision=decision)):
                break
            self.unanswered.add(decision.revision)
            as_logged = decision.but(text=Redactor().hide(decision.text))
            self._sent[decision.revision] = as_logged
        self.redraw()
