"""Arrays that are slow to make and never change, kept under the data folder."""

import contextlib
import io
import zipfile
import zlib
from collections.abc import Callable
from typing import Any

import numpy as np

from rewardlab.engine.files import home, write_atomically
from rewardlab.engine.tasks.interface import Array

# Raise this when the layout or the making of anything cached changes.
LAYOUT = 2


def cached_arrays(name: str, make: Callable[[], dict[str, Array]]) -> dict[str, Array]:
    path = home() / "cache" / f"{name}-{LAYOUT}.npz"
    missing_or_damaged = (OSError, EOFError, ValueError, zipfile.BadZipFile, zlib.error)
    with contextlib.suppress(*missing_or_damaged), np.load(path) as stored:
        return dict(stored)
    arrays = make()
    write_atomically(path, to_npz(arrays))
    return arrays


def to_npz(arrays: dict[str, Any]) -> bytes:
    buffer = io.BytesIO()
    np.savez_compressed(buffer, allow_pickle=False, **arrays)
    return buffer.getvalue()
