"""`command:SHELL-COMMAND`: the prompt on its standard input, the reply on its standard output."""

import asyncio
import codecs
import os
import signal
from contextlib import suppress
from typing import cast

from rewardlab.engine.designers.call import SILENCE_LIMIT, Call
from rewardlab.engine.designers.interface import DesignerError

_STDIN, _STDOUT, _STDERR = range(3)
_STDERR_KEPT = 2_000


class _Process(asyncio.SubprocessProtocol):
    """Unlike asyncio's own `Process`, this hears of an exit while a child still holds a pipe."""

    def __init__(self) -> None:
        self.output: asyncio.Queue[tuple[int, str] | None] = asyncio.Queue()
        self.exited = asyncio.Event()
        decoder = codecs.getincrementaldecoder("utf-8")
        self._decoders = {_STDOUT: decoder("replace"), _STDERR: decoder("replace")}

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._group = cast(asyncio.SubprocessTransport, transport).get_pid()

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        self.output.put_nowait((fd, self._decoders[fd].decode(data)))

    def process_exited(self) -> None:
        self.kill()
        self.exited.set()

    def connection_lost(self, exc: Exception | None) -> None:
        self.output.put_nowait(None)

    def kill(self) -> None:
        # macOS answers PermissionError for a group that holds only zombies.
        if not self.exited.is_set():
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._group, signal.SIGKILL)


async def stream(call: Call) -> None:
    call.sent = {"command": call.model}
    loop = asyncio.get_running_loop()
    transport, process = await loop.subprocess_shell(_Process, call.model, start_new_session=True)
    try:
        stdin = cast(asyncio.WriteTransport, transport.get_pipe_transport(_STDIN))
        stdin.write(f"{call.prompt.system}\n{call.prompt.user}".encode(errors="replace"))
        stdin.write_eof()
        stderr = await _read(call, process)
    finally:
        process.kill()
        await process.exited.wait()
        transport.close()

    if status := transport.get_returncode():
        ending = f"exited with status {status}" if status > 0 else f"died of signal {-status}"
        raise DesignerError(
            f"The command `{call.quote(call.model)}` {ending}: "
            f"{call.quote(stderr) or 'it wrote nothing to stderr'}\n"
            "It must read the prompt on stdin, write the reply on stdout and exit with 0."
        )
    call.ending = "complete"


async def _read(call: Call, process: _Process) -> str:
    """Pass stdout on as it comes, and return the end of stderr."""
    stderr, now = "", asyncio.get_running_loop().time
    try:
        async with asyncio.timeout(SILENCE_LIMIT) as silence:
            while piece := await process.output.get():
                fd, text = piece
                if fd == _STDOUT:
                    call.write(text)
                    silence.reschedule(now() + SILENCE_LIMIT)
                else:
                    stderr = call.redactor.hide(stderr + text)[-_STDERR_KEPT:]
    except TimeoutError:
        raise DesignerError(
            f"The command `{call.quote(call.model)}` wrote no reply for {SILENCE_LIMIT:g} s and "
            f"was stopped. Check that it isn't waiting for a person. {call.quote(stderr)}"
        ) from None
    return stderr
