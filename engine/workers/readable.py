"""The only files that a locked-down worker can read: code, so that lazy imports keep working."""

import os
import site
import sys
import sysconfig
from pathlib import Path

import rewardlab.engine

# Extension modules load shared libraries from these.
_SYSTEM_LIBRARIES = ("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache")


def readable_paths() -> list[Path]:
    """Not `sys.path`: that can hold a whole checkout, with its `.env`."""
    names: list[str | Path] = [
        *_SYSTEM_LIBRARIES,
        Path(sys.base_prefix, "lib"),
        sysconfig.get_path("stdlib"),
        *site.getsitepackages(),
        *([site.getusersitepackages()] if site.ENABLE_USER_SITE else []),
        *rewardlab.engine.__path__,
    ]
    paths = [path for name in names if (path := Path(name).resolve()).exists()]
    return list(dict.fromkeys(paths + _packages_outside(paths)))


def _packages_outside(known: list[Path]) -> list[Path]:
    """The folders of loaded packages that are editable installs or come from `PYTHONPATH`."""
    prefixes = tuple(f"{path}{os.sep}" for path in known)
    files = [
        str(getattr(module, "__file__", ""))
        for name, module in list(sys.modules.items())
        if "." not in name
    ]
    folders = [
        Path(file).parent.resolve()
        for file in files
        if file.endswith("__init__.py") and not file.startswith(prefixes)
    ]
    # A project whose root is itself a package must not open up the current folder.
    return [
        folder for folder in folders if folder.exists() and not Path.cwd().is_relative_to(folder)
    ]
