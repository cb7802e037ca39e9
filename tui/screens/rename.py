"""Asks for a session's name."""

from rewardlab.sessions.store import MAX_NAME_CHARS, Session
from rewardlab.tui.screens.ask import Ask


class Rename(Ask):
    def __init__(self, session: Session) -> None:
        note = "Commands take the name in place of the id."
        super().__init__(f"Name of {session.id}", session.name, note, placeholder="No name")
        self.box.max_length = MAX_NAME_CHARS
