"""Notices a reply that has begun to repeat itself. A small model may do so until it is stopped."""

import zlib

EXACT_WINDOWS = (2_000, 8_000)
"""Characters that are one passage, four times or more."""
LOOSE_WINDOW, LOOSE_SHARE = 4_000, 1 / 16
"""Characters that compress to this share. Even a long chain of `elif` stays well above it."""
CHARS_BETWEEN_LOOKS = 64


class Repetition:
    def __init__(self) -> None:
        self._tail, self._unseen = "", 0

    def is_stuck_after(self, text: str) -> bool:
        tail = self._tail = (self._tail + text)[-max(EXACT_WINDOWS) :]
        self._unseen += len(text)
        if self._unseen < CHARS_BETWEEN_LOOKS:
            return False
        self._unseen = 0
        if any(_is_periodic(tail[-size:]) for size in EXACT_WINDOWS if len(tail) >= size):
            return True
        packed = zlib.compress(tail[-LOOSE_WINDOW:].encode(errors="replace"))
        return len(tail) >= LOOSE_WINDOW and len(packed) < LOOSE_SHARE * LOOSE_WINDOW


def _is_periodic(text: str) -> bool:
    return text.find(text[: len(text) * 3 // 4], 1) > 0
