"""Ends the viewer when its terminal goes away.

Textual can't close down without one: its writer dies, the queue to it fills and blocks, and its
reader spins at the end of the input. So the process ends at once. Its workers die with it.
"""

import asyncio
import os
import select
import signal
import threading
from collections.abc import Callable

STDIN = 0
CLOSING_SECONDS = 3.0
"""A link that has stalled takes no output, so an orderly exit may never end."""


def leave_with_the_terminal(leave: Callable[[], None], save: Callable[[], None]) -> None:
    """`leave` ends the app in order. `save` must be safe to call at any moment."""
    loop = asyncio.get_running_loop()

    # Not the event loop's kind of handler, which can't run while the loop is blocked.
    def on_signal(number: int, _: object) -> None:
        try:
            save()
        finally:
            if not os.isatty(STDIN) or loop.is_closed():
                os._exit(128 + number)
        loop.call_soon_threadsafe(leave)
        deadline = threading.Timer(CLOSING_SECONDS, os._exit, [128 + number])
        deadline.daemon = True
        deadline.start()

    for number in (signal.SIGHUP, signal.SIGTERM):
        signal.signal(number, on_signal)
    threading.Thread(target=_await_hang_up, daemon=True).start()


def _await_hang_up() -> None:
    """No SIGHUP comes unless the terminal is the controlling one, and a shell passes it on."""
    poll = select.poll()
    poll.register(STDIN, 0)
    if any(events & select.POLLHUP for _, events in poll.poll()):
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGHUP)
