"""The runner's handle on a fork server."""

import asyncio
import contextlib
import os
import signal
import socket
import subprocess
import sys
import tempfile

from rewardlab.engine.text import plain
from rewardlab.engine.workers.limits import Limits

# An allow-list, because a credential can have any name.
_INHERITED = (
    *("REWARDLAB_HOME", "HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"),
    *("PATH", "LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "DYLD_FALLBACK_LIBRARY_PATH"),
    *("PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE", "PYTHONNOUSERSITE"),
    *("PYTHONDONTWRITEBYTECODE", "LANG", "LC_ALL", "LC_CTYPE", "USER", "LOGNAME"),
    *("OPENBLAS_CORETYPE", "ATEN_CPU_CAPABILITY", "NUMBA_CPU_NAME"),
)
_FIXED = {
    # A fork after a second thread has started can hang, and two threads change the results.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "NUMBA_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    # Or glibc gives back each update's arrays, and faulting them in is up to a sixth of a run.
    "MALLOC_MMAP_THRESHOLD_": str(16 << 20),
    "MALLOC_TRIM_THRESHOLD_": str(32 << 20),
    "PYTHONHASHSEED": "0",
    "PYGAME_HIDE_SUPPORT_PROMPT": "1",
    # macOS otherwise aborts a forked child that touches a system framework.
    "OBJC_DISABLE_INITIALIZE_FORK_SAFETY": "YES",
}
_LOG_TAIL_BYTES = 3000
_CLOSING_SECONDS = 2.0


class ServerProcess:
    def __init__(self, warm_up: str, limits: Limits) -> None:
        self._control, theirs = socket.socketpair()
        self._control.setblocking(False)
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self._scratch = tempfile.TemporaryDirectory(prefix="rewardlab-", ignore_cleanup_errors=True)
        self._last_output = ""
        self._turn = asyncio.Lock()
        self._warm = False
        inherited = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        arguments = [warm_up, limits.model_dump_json(), str(os.getpid())]
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "rewardlab.engine.workers.server", *arguments],
                stdin=theirs.fileno(),
                stdout=self._log,
                stderr=self._log,
                env=inherited | _FIXED | {"TMPDIR": self._scratch.name},
                # Out of reach of the terminal's Ctrl-C, and with no way to the terminal.
                start_new_session=True,
            )

    async def fork_worker(self, leash: socket.socket, channel: socket.socket) -> None:
        """Hand over the far ends of a job's sockets. If the server is gone, they just close."""
        # macOS can drop a socket that its sender closes in flight, so wait for the receipt.
        with leash, channel, contextlib.suppress(ConnectionError):
            async with self._turn:
                if self._process.returncode is None:
                    socket.send_fds(self._control, [b"+"], [leash.fileno(), channel.fileno()])
                    self._warm |= bool(await self._receive())

    async def close(self) -> int:
        """End the server and its workers, and return the server's exit code."""
        if not self._warm:
            self._kill_group()
        async with self._turn:
            if self._process.returncode is None:
                try:
                    # Asked first, so that it reaps its workers and leaves no zombies.
                    with contextlib.suppress(OSError, TimeoutError):
                        self._control.shutdown(socket.SHUT_WR)
                        await asyncio.wait_for(self._receive(), _CLOSING_SECONDS)
                finally:
                    self._kill_group()
                    self._process.wait()
                    self._last_output = self.output()
                    self._control.close()
                    self._log.close()
                    self._scratch.cleanup()
        return self._process.wait()

    def output(self) -> str:
        """The tail of what the server, and workers before they locked down, have written."""
        if self._log.closed:
            return self._last_output
        start = max(0, os.fstat(self._log.fileno()).st_size - _LOG_TAIL_BYTES)
        tail = os.pread(self._log.fileno(), _LOG_TAIL_BYTES, start)
        return plain(tail.decode(errors="replace")).strip()

    async def _receive(self) -> bytes:
        return await asyncio.get_running_loop().sock_recv(self._control, 1)

    def _kill_group(self) -> None:
        # Only until it is reaped: after that, the number may be another process's.
        if self._process.returncode is None:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._process.pid, signal.SIGKILL)
