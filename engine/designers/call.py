"""One attempt to get a reply: what a provider is given, and where it puts what arrives."""

from collections.abc import Callable
from dataclasses import dataclass, field

from pydantic import JsonValue

from rewardlab.engine.designers.endpoint import Endpoint
from rewardlab.engine.designers.interface import (
    CHARS_PER_TOKEN,
    DesignerError,
    Ending,
    Prompt,
    Reply,
)
from rewardlab.engine.designers.redaction import Redactor
from rewardlab.engine.designers.repetition import Repetition
from rewardlab.engine.text import plain

REPLY_LIMIT = 200_000
"""Characters, reasoning included. A longer reply is abandoned and counts as cut off."""
SILENCE_LIMIT = 600.0
"""Seconds that a model may send nothing. A local one can take minutes to read the prompt."""


class TransientError(DesignerError):
    """The same request may well succeed later."""

    def __init__(self, message: str, retry_after: float = 0.0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class ContextFull(TransientError):
    """A server has run out of context in mid-reply. Some share theirs among all open requests."""


class ReplyTooLong(Exception):
    """Unwinds the provider, which closes its connection or ends its process on the way."""


@dataclass
class Call:
    model: str
    """What follows the provider's prefix in `--model`."""
    prompt: Prompt
    temperature: float | None
    endpoint: Endpoint
    redactor: Redactor
    on_text: Callable[[str], None]

    ending: Ending = "cut off"
    """A stream that just stops raises nothing, so a reply is cut off until it says otherwise."""
    input_tokens: int | None = None
    output_tokens: int | None = None
    sent: dict[str, JsonValue] = field(default_factory=dict)

    _pieces: list[str] = field(default_factory=list)
    _held: str = ""
    _size: int = 0
    _repetition: Repetition = field(default_factory=Repetition)

    @property
    def _most_chars(self) -> int:
        """A cap on tokens holds also where a server or a command ignores it."""
        return min(REPLY_LIMIT, CHARS_PER_TOKEN * (self.prompt.most_tokens or REPLY_LIMIT))

    def write(self, text: str) -> None:
        """Take the next piece of the answer."""
        safe, self._held = self.redactor.split(self._held + text[: self._most_chars - self._size])
        self._show(safe)
        self.count(text)

    def count(self, text: str) -> None:
        """Charge text, such as reasoning that isn't kept, to the size limit."""
        self._size += len(text)
        if self._size > self._most_chars:
            self.ending, self._held = "cut off", ""
            raise ReplyTooLong
        if self._repetition.is_stuck_after(text):
            self.ending, self._held = "looping", ""
            raise ReplyTooLong

    def finish(self) -> Reply:
        self._show(self._held)
        return Reply(
            text="".join(self._pieces),
            ending=self.ending,
            input_tokens=self.input_tokens,
            output_tokens=self.output_tokens,
            sent=self.sent,
        )

    def _show(self, text: str) -> None:
        if text:
            # JSON can carry half a surrogate pair, which can't be written to the log.
            text = text.encode(errors="replace").decode()
            self._pieces.append(text)
            self.on_text(text)

    def quote(self, text: str) -> str:
        """A server's or a command's own words, made fit for an error message."""
        line = " ".join(plain(self.redactor.hide(text)).split())
        return line if len(line) <= 600 else f"{line[:300]} … {line[-300:]}"
