"""Reads a user's reward file."""

import tokenize
from pathlib import Path

from rewardlab.engine.errors import UsageError
from rewardlab.engine.reward.static import MAX_SOURCE_CHARS


def read_reward(path: Path) -> str:
    try:
        with tokenize.open(path) as file:  # Decodes as Python itself would.
            source = file.read(MAX_SOURCE_CHARS + 1)
    except OSError as error:
        raise UsageError(f"Can't read {path}: {error.strerror}.") from None
    except (SyntaxError, UnicodeDecodeError):
        raise UsageError(f"{path} isn't UTF-8 text. Save it as UTF-8 and try again.") from None
    if len(source) > MAX_SOURCE_CHARS:
        raise UsageError(f"{path} is over the limit of {MAX_SOURCE_CHARS:,} characters.")
    return source
