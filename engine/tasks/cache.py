"""Arrays that are slow to make, kept under the data folder."""

import contextlib
import io
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from rewardlab.engine.files import home, write_atomically
from rewardlab.engine.tasks.interface import Array

# Raise this when the layout or the making of anything cached changes.
LAYOUT = 5
MOST_FILES = 100
MOST_BYTES = 256 * 2**20


def cached_arrays(name: str, make: Callable[[], dict[str, Array]]) -> dict[str, Array]:
    path = cache_path(name)
    if (arrays := read_cached(path)) is None:
        write_cached(path, arrays := make())
    return arrays


def cache_path(name: str) -> Path:
    return home() / "cache" / f"{name}-{LAYOUT}.npz"


def read_cached(path: Path) -> dict[str, Array] | None:
    missing_or_damaged = (OSError, EOFError, ValueError, zipfile.BadZipFile, zlib.error)
    arrays = None
    with contextlib.suppress(*missing_or_damaged), np.load(path) as stored:
        arrays = dict(stored)
        path.touch()  # Those that were used last are kept longest.
    return arrays


def write_cached(path: Path, arrays: dict[str, Array]) -> None:
    """Workers that make the same entry at once each write it whole, and the last one stays."""
    write_atomically(path, to_npz(arrays))
    with contextlib.suppress(FileNotFoundError):  # Another worker is clearing up too.
        entries = [(each.stat(), each) for each in path.parent.glob("*.npz") if each != path]
        size = 0
        for count, (status, entry) in enumerate(sorted(entries, key=lambda e: -e[0].st_mtime), 2):
            size += status.st_size
            if count > MOST_FILES or size > MOST_BYTES:
                entry.unlink()


def to_npz(arrays: dict[str, Any]) -> bytes:
    buffer = io.BytesIO()
    np.savez_compressed(buffer, allow_pickle=False, **arrays)
    return buffer.getvalue()
