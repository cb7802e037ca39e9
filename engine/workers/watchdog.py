"""Ends a worker whose heartbeat has stopped. It runs in the server, out of the reward's reach."""

import contextlib
import os
import signal

import psutil

from rewardlab.engine.workers.limits import Limits
from rewardlab.engine.workers.messages import Overrun
from rewardlab.engine.workers.vitals import BEAT, LAST_CALL, LOCKED_DOWN, SENDING, Vitals

TICK_SECONDS = 0.05
_TICKS_TO_DIE = 40


class Watchdog:
    """Counts the worker's CPU time and ticks at which it slept, never the time on the clock.

    So neither a loaded machine nor a suspended one looks like a hang.
    """

    def __init__(self, pid: int, vitals: Vitals, limits: Limits) -> None:
        self.overrun: Overrun | None = None
        self._pid = pid
        self._flags = vitals.flags
        self._limits = limits
        self._cpu = self._cpu_at_beat = 0.0
        self._blocked_ticks = self._ticks_since_overrun = 0
        self._memory_at_start: int | None = None

    def tick(self) -> None:
        if self.overrun:
            self._ticks_since_overrun += 1
            if self._ticks_since_overrun >= _TICKS_TO_DIE:
                os.kill(self._pid, signal.SIGKILL)
        elif self._flags[LOCKED_DOWN]:
            with contextlib.suppress(psutil.NoSuchProcess):
                self.overrun = self._examine(psutil.Process(self._pid))
            if self.overrun:
                os.kill(self._pid, LAST_CALL)

    def _examine(self, process: psutil.Process) -> Overrun | None:
        with process.oneshot():
            times, status, memory = process.cpu_times(), process.status(), process.memory_info().rss
        cpu_before, self._cpu = self._cpu, times.user + times.system

        # Linux refuses the allocation first. macOS doesn't enforce that limit.
        self._memory_at_start = self._memory_at_start or memory
        if memory - self._memory_at_start > self._limits.memory_mb * 2**20:
            return "memory"

        if self._flags[BEAT] or self._flags[SENDING]:
            self._flags[BEAT] = 0
            self._cpu_at_beat, self._blocked_ticks = self._cpu, 0
        elif _is_blocked(status, self._cpu - cpu_before):
            self._blocked_ticks += 1

        if self._cpu - self._cpu_at_beat > self._limits.cpu_seconds:
            return "cpu"
        if self._blocked_ticks * TICK_SECONDS > self._limits.blocked_seconds:
            return "blocked"
        return None


def _is_blocked(status: str, cpu_in_tick: float) -> bool:
    if psutil.LINUX:
        return status == psutil.STATUS_SLEEPING
    # macOS reports a sleeping process as running.
    return status != psutil.STATUS_STOPPED and cpu_in_tick < TICK_SECONDS / 50
