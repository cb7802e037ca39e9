"""Where data lives, and how a file is written so that a crash can't damage it."""

import os
import tempfile
from pathlib import Path

import platformdirs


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
