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

import psutil
import py_landlock
import seccompy
from seccompy import ArgCmp, CmpOp

from rewardlab.engine.tasks.spec import Grants
from rewardlab.engine.workers.granted import Access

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
# An environment of the user's own gets these too. Landlock decides where they work.
_FILE_CALLS = (
    *("open", "openat", "mkdir", "mkdirat", "unlink", "unlinkat", "rmdir", "rename", "renameat"),
    *("renameat2", "ftruncate", "fsync", "fdatasync", "pwrite64", "sendfile", "fcntl", "flock"),
    *("chdir", "fchdir", "statfs", "fstatfs", "fadvise64", "umask", "msync"),
    *("pipe", "pipe2", "dup2", "dup3", "eventfd2", "wait4", "waitid"),
    *("epoll_create1", "epoll_ctl", "epoll_wait", "epoll_pwait"),
    *("recvfrom", "recvmsg", "sendmsg", "shutdown"),  # On sockets that it opened as it was built.
)
_SOCKET_CALLS = (
    *("socket", "socketpair", "connect", "bind", "listen", "accept", "accept4", "sendmmsg"),
    *("getsockname", "getpeername", "getsockopt", "setsockopt"),
)
# No list fits every program, so where subprocesses are granted only these fail.
_NEVER_CALLS = (
    *("ptrace", "process_vm_readv", "process_vm_writev", "pidfd_getfd", "io_uring_setup"),
    *("bpf", "keyctl", "mount", "unshare", "setns"),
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


def restrict_files(access: Access) -> None:
    if not available_layers()["Landlock"]:
        return
    rules, rights, grants = py_landlock.Landlock(strict=False), py_landlock.AccessFs, access.grants
    reading = rights.READ_FILE | (rights.EXECUTE if grants and grants.subprocesses else rights(0))
    for path in access.readable:
        rules.add_path_rule(path, access=reading | rights.READ_DIR if path.is_dir() else reading)
    for path in access.writable:
        if path.is_dir():
            rules.allow_write(path).add_path_rule(path, access=rights.REFER)
        else:
            rules.add_path_rule(path, access=rights.WRITE_FILE | rights.TRUNCATE)
    if grants:  # Environments look for their assets by listing folders.
        rules.add_path_rule("/", access=rights.READ_DIR)
    if grants and grants.sockets:
        rules.allow_all_network().allow_scope(py_landlock.Scope.ABSTRACT_UNIX_SOCKET)
    rules.apply()


def restrict_system_calls(grants: Grants | None) -> None:
    if not available_layers()["seccomp"]:
        return
    if grants and grants.subprocesses:
        rules = seccompy.Filter(seccompy.Action.ALLOW, flags=seccompy.FilterFlag.TSYNC)
        for call in _NEVER_CALLS + ("socket",) * (not grants.sockets):
            rules.errno(call, errno.ENOSYS)
        rules.load()
    else:
        granted = _FILE_CALLS + _SOCKET_CALLS * grants.sockets if grants else ()
        _allow_only(_HARMLESS_CALLS + granted)


def _allow_only(calls: tuple[str, ...]) -> None:
    """An allow-list, so that sockets, exec, fork, ptrace and calls yet to be invented all fail."""
    # ENOSYS is the answer that makes libc fall back from a new call to an older one.
    rules = seccompy.Filter(seccompy.Action.ERRNO | errno.ENOSYS, flags=seccompy.FilterFlag.TSYNC)

    def allow(call: str, *conditions: ArgCmp) -> None:
        if not conditions or call not in calls:
            with contextlib.suppress(ValueError):  # No such call on this architecture.
                rules.allow(call, args=conditions)

    for call in calls:
        allow(call)
    writing = os.O_ACCMODE | os.O_CREAT | os.O_TRUNC
    allow("open", ArgCmp(1, CmpOp.MASKED_EQ, 0, mask=writing))
    allow("openat", ArgCmp(2, CmpOp.MASKED_EQ, 0, mask=writing))
    # Higher commands include F_SETOWN, which aims a signal at another process.
    allow("fcntl", ArgCmp(1, CmpOp.LE, fcntl.F_SETFL))
    allow("clone", ArgCmp(0, CmpOp.MASKED_EQ, _CLONE_THREAD, mask=_CLONE_THREAD))
    allow("tgkill", ArgCmp(0, CmpOp.EQ, os.getpid()))
    allow("prlimit64", ArgCmp(2, CmpOp.EQ, 0))
    if "socket" in calls:  # Python sets a socket's blocking with it.
        allow("ioctl")
    else:
        rules.errno("ioctl", errno.ENOTTY)
    rules.load()
