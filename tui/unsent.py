"""What the user has typed for a review, kept in the session's folder until it has counted."""

import contextlib
from collections.abc import Callable
from typing import Literal

from rewardlab.sessions.state import SessionState
from rewardlab.sessions.store import Session

Kind = Literal["edit", "re-prompt"]


class Unsent:
    """The text of its kind for the review in hand. If that closes first, it goes to the next."""

    def __init__(
        self, session: Session, state: SessionState, kind: Kind, complain: Callable[[str], None]
    ) -> None:
        self._session, self._kind, self._complain = session, kind, complain
        self.text: str | None = None
        self.revision = 0
        self._on_disk: tuple[int, str | None] | None = None
        self._changed = self._complained = False
        drafts = ((number, session.draft(number, kind)) for number in state.open_reviews)
        self._put_by = {number: text for number, text in drafts if text is not None}
        for revision in reversed(state.revisions):
            if (text := session.draft(revision.revision.id, kind)) is not None:
                self._on_disk = (revision.revision.id, text)
                made = revision.decision
                # It may have counted after its viewer had left.
                counted = made and made.decision.text.strip() == text.strip()
                self.set(revision.revision.id, None if counted else text)
                self._put_by.pop(self.revision, None)
                break

    def turn_to(self, revision: int, open_reviews: list[int]) -> None:
        """A text for another review that is still open is put by for that one."""
        goes_on = self.text is not None and self.revision not in open_reviews
        if revision == self.revision or (goes_on and revision not in self._put_by):
            return
        self.save()
        if self.text is not None:
            self._put_by[self.revision] = self.text
        self.revision, self.text = revision, self._put_by.pop(revision, None)
        self._on_disk = None if self.text is None else (revision, self.text)

    def set(self, revision: int, text: str | None) -> None:
        """None discards it. Nothing is written until `save`."""
        self.revision, self.text, self._changed = revision, text, True

    def save(self, *, again: bool = False) -> None:
        """`again` also writes one that hasn't changed, in case another viewer's replaced it."""
        if not (self._changed or again) or not self._session.folder.is_dir():
            return
        try:
            self._write()
            self._changed = False
        except OSError as error:
            if not self._complained:
                self._complained = True
                with contextlib.suppress(RuntimeError):  # The app may be closing.
                    self._complain(f"What you type can't be saved for later: {error.strerror}.")

    def _write(self) -> None:
        session, kind, before = self._session, self._kind, self._on_disk
        if self.text is not None:
            session.save_draft(self.revision, self.text, kind)
        superseded = before and (self.text is None or before[0] != self.revision)
        # Viewers share the file, and none may discard what another has typed.
        if before and superseded and session.draft(before[0], kind) == before[1]:
            session.save_draft(before[0], None, kind)
        stored = (self.revision, session.draft(self.revision, kind))
        self._on_disk = None if self.text is None else stored
