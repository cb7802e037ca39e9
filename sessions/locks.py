"""Who is present at a session. The system frees these locks when their holder dies."""

import fcntl
from pathlib import Path
from typing import BinaryIO


def take(path: Path, *, shared: bool = False) -> BinaryIO | None:
    """Held until every copy of the returned file is closed. None where it is taken."""
    file = path.open("a+b")
    if _try(file, fcntl.LOCK_SH if shared else fcntl.LOCK_EX):
        return file
    file.close()
    return None


def is_taken(path: Path) -> bool:
    """By a sole holder. Asking holds it, shared, for a moment."""
    try:
        with path.open("rb") as file:
            return not _try(file, fcntl.LOCK_SH)
    except FileNotFoundError:
        return False


def _try(file: BinaryIO, mode: int) -> bool:
    try:
        fcntl.flock(file, mode | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
