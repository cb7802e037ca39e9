"""Text for the terminal, with no control character left in it."""

import sys

from rewardlab.engine.text import plain


def say(text: str, stderr: bool = False) -> None:
    print(plain(text), file=sys.stderr if stderr else sys.stdout)


def relay(printed: str) -> None:
    if printed:
        say(f"The reward printed:\n{printed.rstrip()}", stderr=True)
