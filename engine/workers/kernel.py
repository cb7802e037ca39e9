"""The sandbox layers that the kernel enforces. Each is left out where the system lacks it."""

import contextlib
import ctypes
import errno
import fcntl
import functools
import os
import resource
import signal
import sys
from pathlib import Path

import psutil
import py_landlock
import seccompy
from seccompy import ArgCmp, CmpOp

_PR_SET_PDEATHSIG = 1
_CLONE_THREAD = 0x10000

# All that computing, importing and talking on an open socket need. ARM lacks some of these names.
_HARMLESS_CALLS = (
    *("read", "readv", "pread64", "write", "writev", "lseek", "close", "dup", "sendto"),
    *("stat", "lstat", "fstat", "newfstatat", "statx", "access", "faccessat", "faccessat2"),
    *("getcwd", "getdents64", "readlink", "readlinkat"),
    *("brk", "mmap", "mremap", "munmap", "mprotect", "madvise", "mbind", "membarrier"),
    *("rt_sigaction", "rt_sigprocmask", "rt_sigreturn", "sigaltstack", "restart_syscall"),
    *("futex", "rseq", "set_robust_list", "sched_yield", "sched_getaffinity", "getcpu"),
    *("clock_gettime", "clock_getres", "gettimeofday", "time", "times", "getrusage"),
    *("nanosleep", "clock_nanosleep", "poll", "ppoll", "select", "pselect6"),
    *("getpid", "getppid", "gettid", "getuid", "geteuid", "getgid", "getegid"),
    *("getrandom", "uname", "sysinfo", "exit", "exit_group"),
)


@functools.cache
def available_layers() -> dict[str, bool]:
    """Which layers of the sandbox a worker on this machine has."""
    linux = sys.platform == "linux"
    return {
        "audit hook": True,
        "watchdog": True,
        "memory limit": linux,
        "Landlock": linux and _has_landlock(),
        "seccomp": linux and _has_seccomp(),
    }


def _has_landlock() -> bool:
    try:
        return py_landlock.get_abi_version() >= 1
    except (py_landlock.LandlockError, OSError):
        return False


def _has_seccomp() -> bool:
    try:
        return seccompy.supported()
    except (seccompy.SeccompError, OSError):
        return False


def die_with_parent(parent_pid: int) -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, ctypes.c_ulong(signal.SIGKILL))
    if os.getppid() != parent_pid:  # It died before the request took effect.
        os._exit(1)


def limit_memory(allowance_mb: int) -> None:
    if not available_layers()["memory limit"]:
        return
    limit = psutil.Process().memory_info().vms + allowance_mb * 2**20
    inherited, _ = resource.getrlimit(resource.RLIMIT_AS)
    if inherited != resource.RLIM_INFINITY:
        limit = min(limit, inherited)
    resource.setrlimit(resource.RLIMIT_AS, (limit, limit))


def restrict_files(readable: list[Path]) -> None:
    if not available_layers()["Landlock"]:
        return
    rules = py_landlock.Landlock(strict=False)
    rules.allow_read(*(path for path in readable if path.is_dir()))
    files = (path for path in readable if not path.is_dir())
    rules.add_path_rule(*files, access=py_landlock.AccessFs.READ_FILE)
    rules.apply()


def restrict_system_calls() -> None:
    """An allow-list, so that sockets, exec, fork, ptrace and calls yet to be invented all fail."""
    if not available_layers()["seccomp"]:
        return
    # ENOSYS is the answer that makes libc fall back from a new call to an older one.
    rules = seccompy.Filter(seccompy.Action.ERRNO | errno.ENOSYS, flags=seccompy.FilterFlag.TSYNC)

    def allow(call: str, *conditions: ArgCmp) -> None:
        with contextlib.suppress(ValueError):  # No such call on this architecture.
            rules.allow(call, args=conditions)

    for call in _HARMLESS_CALLS:
        allow(call)
    writing = os.O_ACCMODE | os.O_CREAT | os.O_TRUNC
    allow("open", ArgCmp(1, CmpOp.MASKED_EQ, 0, mask=writing))
    allow("openat", ArgCmp(2, CmpOp.MASKED_EQ, 0, mask=writing))
    # Higher commands include F_SETOWN, which aims a signal at another process.
    allow("fcntl", ArgCmp(1, CmpOp.LE, fcntl.F_SETFL))
    allow("clone", ArgCmp(0, CmpOp.MASKED_EQ, _CLONE_THREAD, mask=_CLONE_THREAD))
    allow("tgkill", ArgCmp(0, CmpOp.EQ, os.getpid()))
    allow("prlimit64", ArgCmp(2, CmpOp.EQ, 0))
    rules.errno("ioctl", errno.ENOTTY)
    rules.load()
