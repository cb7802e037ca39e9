"""Small jobs for the tests. These run inside workers."""

import contextlib
import ctypes
import os
import random
import socket
import struct
import time
from pathlib import Path

import numpy as np

from rewardlab.engine import errors
from rewardlab.engine.reward.program import RewardProgram
from rewardlab.engine.workers import kernel
from rewardlab.engine.workers.granted import access_for
from rewardlab.engine.workers.readable import readable_paths

warm_ups = []


def warm_up():
    warm_ups.append(os.getpid())
    np.random.seed(0)
    print("a library's greeting")


def warm_up_badly():
    raise ImportError("no such learner")


def warm_up_for_ever():
    time.sleep(600)


def call_reward(payload, worker):
    print("a notice while the environment loads", flush=True)
    worker.lock_down()
    worker.progress({"worker": os.getpid(), "server": os.getppid()})
    program = RewardProgram(payload["source"])
    copies = [program.instantiate() for _ in range(payload.get("copies", 1))]
    obs, info = np.arange(6).reshape(2, 3), payload.get("info", {})
    for _ in range(payload.get("calls", 1)):
        worker.heartbeat()
        paid = [reward_fn(obs, 0, 0.0, False, False, info, {})[0] for reward_fn in copies]
    return {"paid": paid}


def echo(payload, worker):
    worker.lock_down()
    for step in range(payload.get("steps", 0)):
        worker.progress({"step": step})
    return payload


def describe(payload, worker):
    descriptors = []
    for descriptor in range(3, 256):
        with contextlib.suppress(OSError):
            descriptors.append(os.fstat(descriptor).st_ino)
    return {
        "environment": dict(os.environ),
        "descriptors": descriptors,
        "warm_ups": warm_ups,
        "worker": os.getpid(),
        "server": os.getppid(),
        "random": [random.random(), np.random.random()],
    }


def wait_for_stop(payload, worker):
    worker.lock_down()
    assert not worker.stop_requested()
    worker.progress({"worker": os.getpid(), "server": os.getppid()})
    while not worker.stop_requested():
        worker.heartbeat()
        time.sleep(0.005)
    return {"stopped": True}


def compute(payload, worker):
    def spin(seconds, beat):
        end = time.process_time() + seconds
        while time.process_time() < end:
            beat()

    spin(payload.get("loading", 0), lambda: None)
    worker.lock_down()
    worker.progress({"worker": os.getpid()})
    spin(payload.get("beating", 0), worker.heartbeat)
    spin(payload.get("silent", 0), lambda: None)
    return {}


def flood_progress(payload, worker):
    worker.lock_down()
    for step in range(3):
        worker.progress({"step": step, "bulk": "x" * 2_000_000})
    return {}


def raise_error(payload, worker):
    worker.lock_down()
    raise getattr(errors, payload["kind"], ZeroDivisionError)("the cause")


def abort_while_loading(payload, worker):
    os.abort()


def allocate_after_reward(payload, worker):
    worker.lock_down()
    return {"size": len(bytearray(2**31))}


def send_bytes(payload, worker):
    worker.lock_down()
    body = payload["body"].encode()
    worker._channel.sendall(struct.pack("!I", payload.get("length", len(body))) + body)
    while True:
        worker.heartbeat()
        time.sleep(0.005)


def grow_without_a_kernel_limit(payload, worker):
    kernel.limit_memory = lambda allowance: None
    return call_reward(payload, worker)


def attempt_without_the_audit_hook(payload, worker):
    """Make one attempt under one of the kernel's layers, or under none to show that it can work."""
    file = payload.get("file")
    libc = ctypes.CDLL(None, use_errno=True)

    def fork():
        if (pid := os.fork()) == 0:
            os._exit(0)
        os.waitpid(pid, 0)

    def connect():
        with socket.socket() as client:
            client.connect(("127.0.0.1", payload["port"]))

    def execute():
        # A missing file proves that the call got past the filter, and leaves this process alive.
        with contextlib.suppress(FileNotFoundError):
            os.execv(f"{file}.missing", ["missing"])

    def read_memory():
        if libc.process_vm_readv(os.getpid(), None, 0, None, 0, 0) < 0:
            raise OSError(ctypes.get_errno(), "process_vm_readv")

    attempts = {
        "read": lambda: np.fromfile(file, np.uint8),
        "write": lambda: np.zeros(1).tofile(file),
        "delete": lambda: Path(file).unlink(),
        "chmod": lambda: Path(file).chmod(0o600),
        "server's environment": lambda: np.fromfile(f"/proc/{os.getppid()}/environ", np.uint8),
        "connect": connect,
        "fork": fork,
        "execute": execute,
        "signal": lambda: os.kill(os.getppid(), 0),
        "read memory": read_memory,
    }
    if payload["layer"] == "Landlock":
        kernel.restrict_files(access_for(readable_paths(), None))
    elif payload["layer"] == "seccomp":
        kernel.restrict_system_calls(None)
    try:
        attempts[payload["attempt"]]()
    except OSError:
        return {"worked": False}
    return {"worked": True}


def layers_in_force(payload, worker):
    """Go around the audit hook, as determined code could."""
    libc = ctypes.CDLL(None)
    open_file, open_socket = libc.open, libc.socket
    worker.lock_down()
    return {
        "Landlock": open_file(payload["file"].encode(), os.O_RDONLY) < 0,
        "seccomp": open_socket(socket.AF_UNIX, socket.SOCK_STREAM, 0) < 0,
    }
