"""The inside of a worker, which serves one job: `def job(payload, worker) -> dict`."""

import faulthandler
import mmap
import os
import pkgutil
import random
import select
import signal
import socket
import sys
import traceback
from typing import Any, NoReturn

import numpy.random

from rewardlab.engine.errors import RewardlabError
from rewardlab.engine.outcomes import Failure
from rewardlab.engine.reward.program import failure_of
from rewardlab.engine.tasks.spec import Grants
from rewardlab.engine.workers import kernel
from rewardlab.engine.workers.audit import install_audit_hook
from rewardlab.engine.workers.granted import access_for
from rewardlab.engine.workers.limits import Limits
from rewardlab.engine.workers.messages import JobError, Report, encode, receive_request
from rewardlab.engine.workers.printing import capture_output
from rewardlab.engine.workers.readable import readable_paths
from rewardlab.engine.workers.vitals import BEAT, LAST_CALL, LOCKED_DOWN, SENDING, Vitals

_RESERVE_BYTES = 32 * 2**20


class Worker:
    """A job's link to the runner and to its own sandbox."""

    def __init__(self, channel: socket.socket, vitals: Vitals, limits: Limits) -> None:
        self._channel = channel
        self._vitals = vitals
        self._flags = vitals.flags
        self._limits = limits

    def lock_down(self, grants: Grants | None = None) -> None:
        """Give up files, network and processes for good. Call it before any reward code runs.

        Load environments and caches first. `grants` are what the environment keeps.
        """
        if self._flags[LOCKED_DOWN]:
            return
        sys.dont_write_bytecode = True
        code = readable_paths()
        access = access_for(code, grants)
        capture_output(self._vitals.printed.write_end, self._limits.printed_chars)
        stack = self._vitals.stack.write_end
        faulthandler.enable(stack, all_threads=False)
        signal.signal(LAST_CALL, signal.SIG_DFL)
        faulthandler.register(LAST_CALL, stack, all_threads=False, chain=True)
        kernel.limit_memory(self._limits.memory_mb)
        kernel.restrict_files(access)
        kernel.restrict_system_calls(grants)
        install_audit_hook(code, access, lambda error: self._finish(encode(self._report_of(error))))
        self.heartbeat()
        self._flags[LOCKED_DOWN] = 1

    def heartbeat(self) -> None:
        """Tell the watchdog that the job is getting on."""
        self._flags[BEAT] = 1

    def progress(self, update: dict[str, Any]) -> None:
        self._send(encode(Report(progress=update)))

    def stop_requested(self) -> bool:
        # After the request, the runner can only close its half of the channel.
        return bool(select.select([self._channel], [], [], 0)[0])

    def _send(self, message: bytes) -> None:
        self._flags[SENDING] = 1
        self._channel.sendall(message)
        self.heartbeat()
        self._flags[SENDING] = 0

    def _finish(self, message: bytes) -> NoReturn:
        try:
            self._send(message)
        finally:
            os._exit(0)

    def _report_of(self, error: BaseException) -> Report:
        if failure := failure_of(error):
            return Report(failure=failure)
        if self._flags[LOCKED_DOWN] and _is_out_of_memory(error):
            # After a slow leak, the allocation that fails can be anyone's.
            message = f"the reward used up the {self._limits.memory_mb:,} MB that it is allowed"
            return Report(failure=Failure(kind="memory", message=message))
        if isinstance(error, RewardlabError):
            return Report(error=JobError.of(error))
        details = "".join(traceback.format_exception(error))
        return Report(error=JobError(message=f"A worker met a bug in rewardlab:\n{details}"))


def _is_out_of_memory(error: BaseException) -> bool:
    # torch reports it as a RuntimeError.
    return isinstance(error, MemoryError) or "can't allocate memory" in str(error)


def serve_job(channel: socket.socket, vitals: Vitals, limits: Limits) -> NoReturn:
    random.seed()
    numpy.random.seed()
    request = receive_request(channel)
    worker = Worker(channel, vitals, limits)
    try:
        # Released on the way out, which leaves room to report that memory ran out.
        with mmap.mmap(-1, _RESERVE_BYTES):
            value = pkgutil.resolve_name(request.job)(request.payload, worker)
        if not isinstance(value, dict):
            raise TypeError(f"{request.job} returned {type(value).__name__}, not a dict")
        message = encode(Report(value=value))
    except BaseException as error:
        message = encode(worker._report_of(error))
    worker._finish(message)
