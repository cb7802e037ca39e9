"""A session's folder on its way between machines that share no disk."""

import shutil
from pathlib import Path

from rewardlab.engine.errors import RewardlabError
from rewardlab.engine.files import sync

Parcel = dict[str, bytes]
"""Each file's content by its path in the folder. Unlike an archive, it can't hold a link."""


def pack(folder: Path) -> Parcel:
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in folder.rglob("*")
        if path.is_file() and not path.is_symlink()
    }


def unpack(parcel: Parcel, folder: Path) -> None:
    """In place of `folder`. A crash leaves the old one, the new one or none, but never a mix."""
    for name in parcel:
        if "\0" in name or {"", ".", ".."} & {*name.split("/")}:
            raise RewardlabError(f"Session {folder.name} came with {name!r}, which isn't in it.")
    new, old = (folder.with_name(f".{folder.name}.{end}") for end in ("new", "old"))
    for leftover in (new, old):
        shutil.rmtree(leftover, ignore_errors=True)
    try:
        new.mkdir(mode=0o700)
        for name, content in parcel.items():
            (new / name).parent.mkdir(parents=True, exist_ok=True)
            (new / name).write_bytes(content)
        for path in (*new.rglob("*"), new):
            sync(path)
        if folder.exists():
            folder.rename(old)
        new.rename(folder)
        sync(folder.parent)
    finally:
        for leftover in (new, old):
            shutil.rmtree(leftover, ignore_errors=True)
