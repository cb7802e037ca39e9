"""Where data lives, and how a file is written so that a crash can't damage it."""

import os
import tempfile
from pathlib import Path

import platformdirs

from rewardlab.engine.errors import UsageError


def home() -> Path:
    folder = os.environ.get("REWARDLAB_HOME") or platformdirs.user_data_dir("rewardlab")
    return Path(folder).expanduser().absolute()


def write_atomically(path: Path, content: bytes) -> None:
    """Leave either the old file or the whole new one, whatever happens meanwhile."""
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=".", suffix=".tmp")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(descriptor)
        Path(name).replace(path)
    finally:
        Path(name).unlink(missing_ok=True)


def read_text(path: Path, most_chars: int) -> str:
    """A user's UTF-8 file, with or without a byte-order mark, and with any line endings."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(most_chars + 1)
    except OSError as error:
        raise UsageError(f"Can't read {path}: {error.strerror}.") from None
    except UnicodeDecodeError:
        raise UsageError(f"{path} isn't UTF-8 text. Save it as UTF-8 and try again.") from None
    if len(text) > most_chars:
        raise UsageError(f"{path} is over the limit of {most_chars:,} characters.")
    return text
