"""Runs a coroutine from plain code, also where an event loop is running, as in a notebook."""

import asyncio
import contextlib
import threading
from collections.abc import Coroutine
from typing import Any, TypeVar

Outcome = TypeVar("Outcome")


def wait_for(work: Coroutine[Any, Any, Outcome]) -> Outcome:
    """As `asyncio.run`: Ctrl-C cancels the work, and is raised once it has cleaned up."""
    if not _loop_is_running():
        return asyncio.run(work)
    loop = asyncio.new_event_loop()
    task = loop.create_task(work)
    # Not `Thread.join`: once that is interrupted, Python 3.11 takes the thread for ended.
    ended = threading.Event()

    def serve() -> None:
        try:
            with asyncio.Runner(loop_factory=lambda: loop) as runner:
                runner.run(asyncio.wait([task]))
        finally:
            ended.set()

    threading.Thread(target=serve, daemon=True).start()
    try:
        ended.wait()
    except BaseException:
        with contextlib.suppress(RuntimeError):  # The loop has just closed.
            loop.call_soon_threadsafe(task.cancel)
        ended.wait()
        raise
    return task.result()


def _loop_is_running() -> bool:
    try:
        asyncio.get_running_loop()
    except RuntimeError:
        return False
    return True
