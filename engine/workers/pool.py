"""Runs jobs in sandboxed workers. This is the runner's side: it loads neither numpy nor torch."""

import asyncio
import contextlib
import signal
import socket
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass
from typing import Any, Self

from rewardlab.engine.errors import RewardlabError, UsageError
from rewardlab.engine.outcomes import Failure
from rewardlab.engine.text import plain
from rewardlab.engine.workers.launcher import ServerProcess
from rewardlab.engine.workers.limits import Limits
from rewardlab.engine.workers.messages import (
    Exit,
    MalformedMessage,
    Overrun,
    Report,
    Request,
    encode,
    receive,
)

MAX_ATTEMPTS = 3
_KILLED_FROM_OUTSIDE = {-signal.SIGKILL, -signal.SIGTERM, -signal.SIGINT, -signal.SIGHUP}

OnProgress = Callable[[dict[str, Any]], None]


@dataclass(frozen=True)
class JobResult:
    """Either `value` or `failure` is set."""

    value: dict[str, Any] | None
    failure: Failure | None
    printed: str


class WorkerPool:
    """A server that calls `warm_up` ("package.module:function") once, then forks a worker a job."""

    def __init__(self, warm_up: str, size: int, limits: Limits | None = None) -> None:
        self._warm_up = warm_up
        self._limits = limits or Limits()
        self._slots = asyncio.Semaphore(size)
        self._server: ServerProcess | None = None

    async def __aenter__(self) -> Self:
        self._server = ServerProcess(self._warm_up, self._limits)
        return self

    async def __aexit__(self, *exception: object) -> None:
        server, self._server = self._server, None
        if server:
            await server.close()

    async def run(
        self,
        job: str,
        payload: dict[str, Any],
        on_progress: OnProgress | None = None,
        stop: asyncio.Event | None = None,
    ) -> JobResult:
        """Call `job(payload, worker)` in a fresh worker. Cancelling this kills the worker.

        Setting `stop` only asks the job to finish. If the worker is killed from outside, the job
        is run again and its progress starts over.
        """
        request = encode(Request(job=job, payload=payload))
        async with self._slots:
            for _ in range(MAX_ATTEMPTS):
                server = self._server
                if server is None:
                    raise RewardlabError("The worker pool is closed.")
                report, ending = await _attempt(server, request, on_progress, stop)
                if ending is None:
                    await self._replace(server)
                elif report:
                    return _result(report, ending)
                elif ending.overrun or ending.code not in _KILLED_FROM_OUTSIDE:
                    return _result(_explain_death(ending, self._limits, server), ending)
        raise RewardlabError(
            f"A worker was killed from outside {MAX_ATTEMPTS} times in a row. "
            "The machine may be short of memory."
        )

    async def _replace(self, server: ServerProcess) -> None:
        code = await server.close()
        if self._server is not server:  # Another job has replaced it, or the pool is closed.
            return
        if code not in _KILLED_FROM_OUTSIDE:
            raise RewardlabError(f"The worker server failed ({_cause(code)}):\n{server.output()}")
        self._server = ServerProcess(self._warm_up, self._limits)


async def _attempt(
    server: ServerProcess,
    request: bytes,
    on_progress: OnProgress | None,
    stop: asyncio.Event | None,
) -> tuple[Report | None, Exit | None]:
    """The worker's last word and how it ended. Each is None if its sender died first.

    The channel leads to the worker, and closing our half asks the job to stop. The leash leads to
    the server, and closing our half has the worker killed.
    """
    leash, far_leash = socket.socketpair()
    channel, far_channel = socket.socketpair()
    with leash, channel:
        # Shielded, so that a cancelled job doesn't leave its receipt for the next one to read.
        await asyncio.shield(server.fork_worker(far_leash, far_channel))
        async with _streams(leash) as (from_server, _), _streams(channel) as (reports, to_worker):
            to_worker.write(request)
            relay = asyncio.create_task(_relay_stop(stop or asyncio.Event(), to_worker))
            reading = asyncio.create_task(_last_report(reports, on_progress))
            ending = asyncio.create_task(receive(from_server, Exit))
            try:
                await asyncio.wait([reading, ending], return_when=asyncio.FIRST_COMPLETED)
                # Outside Linux a worker outlives a killed server, so its channel may stay open.
                if ending.done() and ending.result() is None:
                    return None, None
                report = await reading
                if report:
                    with contextlib.suppress(OSError):
                        leash.shutdown(socket.SHUT_WR)
                return report, await ending
            finally:
                for task in (relay, reading, ending):
                    task.cancel()


@contextlib.asynccontextmanager
async def _streams(
    end: socket.socket,
) -> AsyncIterator[tuple[asyncio.StreamReader, asyncio.StreamWriter]]:
    # A duplicate, because the transport closes its socket later, in its own time.
    reader, writer = await asyncio.open_unix_connection(sock=end.dup())
    try:
        yield reader, writer
    finally:
        writer.transport.abort()


async def _relay_stop(stop: asyncio.Event, to_worker: asyncio.StreamWriter) -> None:
    await stop.wait()
    with contextlib.suppress(OSError):
        to_worker.write_eof()


async def _last_report(
    reports: asyncio.StreamReader, on_progress: OnProgress | None
) -> Report | None:
    try:
        while (report := await receive(reports, Report)) and report.progress is not None:
            if on_progress:
                on_progress(report.progress)
    except MalformedMessage as error:
        return Report(failure=Failure(kind="crash", message=f"the worker sent {error}"))
    return report


def _result(report: Report, ending: Exit) -> JobResult:
    if report.error:
        raise report.error.rebuilt()
    printed = plain(ending.printed)
    if report.value is not None:
        return JobResult(report.value, None, printed)
    failure = report.failure or Failure(kind="crash", message="the worker sent an empty message")
    return JobResult(None, failure.but(message=plain(failure.message)), printed)


def _explain_death(ending: Exit, limits: Limits, server: ServerProcess) -> Report:
    if not ending.locked_down:
        raise RewardlabError(
            f"A worker died ({_cause(ending.code)}) before it ran any reward code:\n"
            f"{server.output()}"
        )
    outcomes: dict[Overrun | None, tuple[Any, str]] = {
        "cpu": ("timeout", f"was still running after {limits.cpu_seconds:g} s of CPU time"),
        "blocked": ("timeout", f"slept or was blocked for {limits.blocked_seconds:g} s"),
        "memory": ("memory", f"used more than {limits.memory_mb:,} MB of memory"),
        None: ("crash", f"ended its process ({_cause(ending.code)})"),
    }
    kind, what = outcomes[ending.overrun]
    if ending.in_environment:
        raise UsageError(f"The environment {what}, in a step or a reset. Mend the environment.")
    return Report(failure=Failure(kind=kind, message=f"the reward {what}", line=ending.line))


def _cause(code: int) -> str:
    return f"exit code {code}" if code >= 0 else signal.strsignal(-code) or f"signal {-code}"
