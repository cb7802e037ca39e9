"""Where data lives, and how a file is written so that a crash can't damage it."""

import os
import re
import tempfile
import tomllib
from pathlib import Path
from typing import Any

import platformdirs

from rewardlab.engine.errors import UsageError

MAX_TOML_CHARS = 100_000


def home() -> Path:
    folder = os.environ.get("REWARDLAB_HOME") or platformdirs.user_data_dir("rewardlab")
    return Path(folder).expanduser().absolute()


def write_atomically(path: Path, content: bytes, *, durable: bool = True) -> None:
    """Leave either the old file or the whole new one, whatever happens meanwhile.

    Only a `durable` one is sure to outlast a loss of power.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=".", suffix=".tmp")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            if durable:
                os.fsync(descriptor)
        Path(name).replace(path)
        if durable:
            sync(path.parent)
    finally:
        Path(name).unlink(missing_ok=True)


def sync(path: Path) -> None:
    """Have a file's content, or a folder's names, on the disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def read_toml(path: Path, keys: list[str], most_chars: int = MAX_TOML_CHARS) -> dict[str, Any]:
    text = read_text(path, most_chars)
    try:
        written = tomllib.loads(text)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        # Quoting the line shows up a pasted fence, or a space that isn't one.
        number = re.search(r"at line (\d+)", str(error))
        line = number and text.split("\n")[int(number[1]) - 1][:80]
        quoted = f" That line is {line!r}." if line else ""
        raise UsageError(f"{path} isn't valid TOML: {error}.{quoted}") from None
    if unknown := [key for key in written if key not in keys]:
        raise UsageError(
            f"{path}: there is no setting {unknown[0]!r}. There is: {', '.join(keys)}."
        )
    return written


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
