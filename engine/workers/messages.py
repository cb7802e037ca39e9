"""What runner, server and worker say to each other: JSON, each message behind its length."""

import asyncio
import json
import socket
import struct
from typing import Any, Literal, Self, TypeVar

from rewardlab.engine.errors import NotGranted, RewardlabError, UsageError
from rewardlab.engine.frozen import Frozen
from rewardlab.engine.outcomes import Failure
from rewardlab.engine.text import plain

MAX_MESSAGE_BYTES = 64 * 2**20
_LENGTH = struct.Struct("!I")

Message = TypeVar("Message", bound=Frozen)


class Request(Frozen):
    """Runner to worker."""

    job: str
    payload: dict[str, Any]


class JobError(Frozen):
    """An exception that isn't the reward's fault."""

    usage: bool = False
    not_granted: bool = False
    message: str

    @classmethod
    def of(cls, error: RewardlabError) -> Self:
        usage, not_granted = isinstance(error, UsageError), isinstance(error, NotGranted)
        return cls(usage=usage, not_granted=not_granted, message=str(error))

    def rebuilt(self) -> RewardlabError:
        kind = NotGranted if self.not_granted else UsageError if self.usage else RewardlabError
        return kind(plain(self.message))


class Report(Frozen):
    """Worker to runner. One field is set, and any but `progress` ends the job."""

    progress: dict[str, Any] | None = None
    value: dict[str, Any] | None = None
    failure: Failure | None = None
    error: JobError | None = None


Overrun = Literal["cpu", "blocked", "memory"]


class Exit(Frozen):
    """Server to runner, once a worker is gone."""

    code: int
    """Negative for a signal."""
    locked_down: bool
    overrun: Overrun | None
    """The limit for which the watchdog ended it."""
    line: int | None
    """Where the reward was when a signal ended it."""
    in_environment: bool
    printed: str


class MalformedMessage(Exception):
    pass


def encode(message: Frozen) -> bytes:
    # Shallow, so that a large result isn't copied field by field first.
    fields = {
        name: value.model_dump() if isinstance(value, Frozen) else value for name, value in message
    }
    body = json.dumps(fields, separators=(",", ":")).encode()
    return _LENGTH.pack(len(body)) + body


def receive_request(channel: socket.socket) -> Request:
    with channel.makefile("rb") as stream:
        (length,) = _LENGTH.unpack(stream.read(_LENGTH.size))
        return Request.model_validate(json.loads(stream.read(length)))


async def receive(reader: asyncio.StreamReader, kind: type[Message]) -> Message | None:
    """The next message, or None if its sender is gone. The sender isn't trusted."""
    try:
        (length,) = _LENGTH.unpack(await reader.readexactly(_LENGTH.size))
        if length > MAX_MESSAGE_BYTES:
            raise MalformedMessage(f"a message of {length:,} bytes, over {MAX_MESSAGE_BYTES:,}")
        return kind.model_validate(json.loads(await reader.readexactly(length)))
    except (asyncio.IncompleteReadError, ConnectionError):
        return None
    except (ValueError, RecursionError) as error:
        raise MalformedMessage("a malformed message") from error
