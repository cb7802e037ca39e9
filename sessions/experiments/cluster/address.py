"""Checks a cluster's address first. Ray would retry for minutes, or start a cluster of its own."""

import re
import socket

import psutil

from rewardlab.engine.errors import UsageError

CONNECT_SECONDS = 5.0
_FLAG = "--gcs-address="


def reachable(address: str) -> str:
    """As HOST:PORT. `auto` is the cluster that this machine is a node of."""
    joined = _joined_clusters()
    if address == "auto":
        if len(joined) != 1:
            raise UsageError(
                f"--cluster auto needs this machine to be a node of one Ray cluster, and it is "
                f"in {len(joined)}. Run `ray start`, or give HOST:PORT."
            )
        [address] = joined
    parts = re.fullmatch(r"(\w[\w.-]*|\[[\da-fA-F:.]+\]):([0-9]{1,5})", address)
    if not parts or int(parts[2]) > 65535:
        raise UsageError(
            "--cluster must be `auto`, or the HOST:PORT that `ray start --head` printed, "
            f"not {address!r}."
        )
    try:
        socket.create_connection((parts[1].strip("[]"), int(parts[2])), CONNECT_SECONDS).close()
    except (OSError, UnicodeError) as error:
        raise UsageError(
            f"No Ray cluster answers at {address}: {getattr(error, 'strerror', None) or error}. "
            "rewardlab doesn't start one; `ray start --head` does."
        ) from None
    # Only the port is compared, since a host has many names.
    if not any(each.endswith(f":{parts[2]}") for each in joined):
        raise UsageError(
            f"This machine isn't a node of a Ray cluster at {address}. Run the command on the "
            f"head, or join first: ray start --address {address} --num-cpus 0"
        )
    return address


def _joined_clusters() -> set[str]:
    return {
        argument.removeprefix(_FLAG)
        for process in psutil.process_iter(["name", "cmdline"])
        if process.info["name"] == "raylet"
        for argument in process.info["cmdline"] or ()
        if argument.startswith(_FLAG)
    }
