"""What a worker shares with the server. All of it can still be read once the worker is dead."""

import mmap
import os
import re
import signal

from rewardlab.engine.reward.program import FILENAME
from rewardlab.engine.tasks.gym.blame import is_environment_entry

# Positions in `Vitals.flags`.
BEAT = 0  # Set by the worker at each heartbeat, cleared by the watchdog.
LOCKED_DOWN = 1
SENDING = 2  # A send blocks while the runner is suspended, which isn't the reward's fault.

# The worker answers by writing its stack and dying. That is done in C, so Python can't prevent it.
LAST_CALL = signal.SIGUSR1

_REWARD_FRAME = re.compile(rf'File "{re.escape(FILENAME)}", line (\d+)')


class Pipe:
    """Read once, at the end. Writes to a full one are dropped, so it bounds itself."""

    def __init__(self) -> None:
        self.read_end, self.write_end = os.pipe()
        os.set_blocking(self.read_end, False)
        os.set_blocking(self.write_end, False)

    def text(self) -> str:
        try:
            return os.read(self.read_end, 2**20).decode(errors="replace")
        except BlockingIOError:
            return ""

    def close(self) -> None:
        os.close(self.read_end)
        os.close(self.write_end)


class Vitals:
    def __init__(self) -> None:
        self.flags = mmap.mmap(-1, mmap.PAGESIZE)
        self.printed = Pipe()
        self.stack = Pipe()

    def last_place(self) -> tuple[int | None, bool]:
        """The reward's line when a signal ended the worker, and whether the environment ran."""
        stack = self.stack.text()
        innermost = _REWARD_FRAME.search(stack)
        in_environment = any(map(is_environment_entry, re.findall(r" in (\w+)$", stack, re.M)))
        return int(innermost[1]) if innermost else None, in_environment and not innermost

    def close(self) -> None:
        self.flags.close()
        self.printed.close()
        self.stack.close()
