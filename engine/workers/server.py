"""The fork server: warms up once, then forks and watches one worker for each job.

It runs no reward code and starts no thread. Its standard input is the runner's control socket.
"""

import contextlib
import faulthandler
import gc
import os
import pkgutil
import resource
import select
import signal
import socket
import sys
import time
import traceback
from dataclasses import dataclass
from typing import NoReturn

from rewardlab.engine.outcomes import Failure
from rewardlab.engine.workers import kernel
from rewardlab.engine.workers.limits import Limits
from rewardlab.engine.workers.messages import Exit, JobError, Report, Request, encode
from rewardlab.engine.workers.printing import shorten
from rewardlab.engine.workers.vitals import LOCKED_DOWN, Vitals
from rewardlab.engine.workers.watchdog import TICK_SECONDS, Watchdog
from rewardlab.engine.workers.worker import serve_job


@dataclass
class Child:
    leash: socket.socket
    vitals: Vitals
    watchdog: Watchdog
    killed: bool = False

    def close(self) -> None:
        self.leash.close()
        self.vitals.close()


class Server:
    def __init__(self, control: socket.socket, limits: Limits) -> None:
        self._control = control
        self._limits = limits
        self._children: dict[int, Child] = {}
        # A child's death interrupts `select` by way of this pair.
        self._woken, self._waker = socket.socketpair()
        self._waker.setblocking(False)
        signal.set_wakeup_fd(self._waker.fileno())
        signal.signal(signal.SIGCHLD, lambda *_: None)

    def serve(self) -> None:
        """Return when the runner closes the control socket or dies."""
        last_tick = time.monotonic()
        while True:
            leashes = [child.leash for child in self._children.values() if not child.killed]
            timeout = TICK_SECONDS if self._children else None
            ready, _, _ = select.select([self._control, self._woken, *leashes], [], [], timeout)
            if self._woken in ready:
                self._woken.recv(4096)
            for pid, child in list(self._children.items()):
                if child.leash in ready:
                    os.kill(pid, signal.SIGKILL)
                    child.killed = True
                self._reap(pid)
            if time.monotonic() - last_tick >= TICK_SECONDS:
                last_tick = time.monotonic()
                for child in self._children.values():
                    child.watchdog.tick()
            if self._control in ready and not self._accept():
                return

    def kill_workers(self) -> None:
        for pid in self._children:
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)

    def _accept(self) -> bool:
        try:
            _, descriptors, _, _ = socket.recv_fds(self._control, 1, 2)
            if not descriptors:
                return False
            self._control.sendall(b"+")
        except ConnectionError:
            return False
        leash, channel = (socket.socket(fileno=descriptor) for descriptor in descriptors)
        vitals = Vitals()
        server_pid = os.getpid()
        pid = os.fork()
        if pid == 0:
            leash.close()
            self._become_worker(server_pid, channel, vitals)
        channel.close()
        self._children[pid] = Child(leash, vitals, Watchdog(pid, vitals, self._limits))
        return True

    def _become_worker(self, server_pid: int, channel: socket.socket, vitals: Vitals) -> NoReturn:
        try:
            kernel.die_with_parent(server_pid)
            signal.set_wakeup_fd(-1)
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            for held in (self._control, self._woken, self._waker):
                held.close()
            for sibling in self._children.values():
                sibling.close()
            serve_job(channel, vitals, self._limits)
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(1)

    def _reap(self, pid: int) -> None:
        reaped, status = os.waitpid(pid, os.WNOHANG)
        if not reaped:
            return
        child = self._children.pop(pid)
        line, in_environment = child.vitals.last_place()
        ending = Exit(
            code=os.waitstatus_to_exitcode(status),
            locked_down=bool(child.vitals.flags[LOCKED_DOWN]),
            overrun=child.watchdog.overrun,
            line=line,
            in_environment=in_environment,
            printed=shorten(child.vitals.printed.text(), self._limits.printed_chars),
        )
        with contextlib.suppress(OSError):  # The job may have been cancelled.
            child.leash.sendall(encode(ending))
        child.close()


def _warm_up(name: str) -> None:
    """Do once what every worker would otherwise repeat."""
    gc.disable()  # Imports leave little garbage, and looking for it is a quarter of their time.
    pkgutil.resolve_name(name)()
    kernel.available_layers()
    for model in (Failure, JobError, Report, Request):
        model.model_rebuild()
    # A collection in a worker would touch, and so copy, every page of the server's objects.
    gc.freeze()
    gc.set_threshold(20_000)  # Each step makes many small objects, and few of them form cycles.
    gc.enable()


def main(warm_up: str, limits: str, runner_pid: str) -> NoReturn:
    control = socket.socket(fileno=os.dup(0))
    try:
        kernel.die_with_parent(int(runner_pid))
        with open(os.devnull) as nothing:  # noqa: PTH123
            os.dup2(nothing.fileno(), 0)
        # The runner may have ignored or blocked signals, and exec keeps that.
        signal.pthread_sigmask(signal.SIG_SETMASK, ())
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_DFL)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        faulthandler.enable()
        _warm_up(warm_up)
        sys.stdout.flush()
        server = Server(control, Limits.model_validate_json(limits))
        server.serve()
        server.kill_workers()
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    # Tearing down torch takes long and saves nothing.
    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
